"""What looks like a secret, and how to mask it. `docs/dev/secrets.md` names the shapes' sources.

Time stays linear because a pattern either gives up within a bounded stretch or is not tried there again.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

MASK = "[redacted]"

# Each service's prefixes, and what follows in a token that it issued.
_CAPITAL = r"(?=[\w-]{0,40}[A-Z])"  # Words joined by dashes are a name, not a token.
_SERVICES = {
    "ghp_ gho_ ghu_ ghs_ ghr_ npm_": r"[^\W_]{36,}",
    "github_pat_": r"[^\W_]{22}_\w{59,}",
    "glpat- gldt- glrt- glft- glsoat- glcbt- glffct- glimt- glagent-": (
        rf"{_CAPITAL}[\w-]{{20,}}(?:\.\w\w\.\w{{9}})?"
    ),
    "gloas- glptt-": r"[^\W_]{40,}",
    "AKIA ASIA": r"[A-Z0-9]{16}(?![^\W_])",
    "AIza": r"[\w-]{35,}",
    "xoxa- xoxb- xoxp- xoxr- xoxs-": r"(?:\d{1,20}-){1,4}[^\W_]{24,}",
    "xapp-": r"\d-\w{1,20}-\d{1,20}-[^\W_]{24,}",
    "sk_live_ rk_live_": r"[^\W_]{24,}",
    "pypi-": rf"{_CAPITAL}[\w-]{{85,}}",
    "sk-": rf"(?:ant|proj|svcacct|admin)-{_CAPITAL}[\w-]{{40,}}|{_CAPITAL}[^\W_]{{48,}}",
    "hf_": rf"{_CAPITAL}[^\W_]{{34,}}",
    "AGE-SECRET-KEY-": r"(?:PQ-)?1[A-Z0-9]{58,}",
}
_AFTER_PREFIX = {prefix: rest for prefixes, rest in _SERVICES.items() for prefix in prefixes.split()}
# A token cut short, or of a newer shape. Ordinary names begin with `npm_`, `hf_` and `pypi-` too.
_NEARLY = (
    r"(?:gh._|github_pat_|gl[a-z]+-|xox.-|xapp-|sk-|.k_live_)(?=[\w-]{0,200}[\dA-Z])[\w-]{20,}"
    r"|(?:npm_|hf_)(?=[a-zA-Z]{0,40}\d)[^\W_]{20,}"
    r"|(?:(?<![\w-])|(?<=\\[nrt])|(?<=%3D))eyJ[\w-]{10,}+\.eyJ[\w-]{10,}(?:\.[\w-]+)?"
)
_PLACEHOLDER = (
    r"(?i:example|placeholder|redacted|changeme|x{5}|[_-](?:token|secret|here)(?:\b|_))|your|Your|YOUR"
    r"|(.)\1{7}|(?:^|[_-])(?i:0?1234567|abcdefg)"
    # Parts of the examples in GitHub's, Google's and age's documentation.
    r"|16C7e42F292c|1B4a2e778383|DaGmWKa4JsXZ|^1KTYK6R|^1N9JEPW"
)
# A word may also begin after `\n` in quoted JSON, `%3D` in a URL, or a terminal's colour code.
_START = r"(?<![^\W_])|(?<=\\[nrt])|(?<=%[\dA-F]{2})|(?<=[\[\d]m)"
_PREFIX = "|".join([*_AFTER_PREFIX, "eyJ"])

_KEY_BEGINS = r"-----BEGIN [A-Z ]{0,40}PRIVATE KEY(?: BLOCK)?"
_KEY_ENDS = r"END [A-Z ]{0,40}PRIVATE KEY(?: BLOCK)?-{0,5}"
# Between a key's lines: line ends, escaped or not, and what quotes, numbers or comments out a line.
_GAP = r"(?:\\{1,8}[nrt]|\d{1,6}\b|[^a-zA-Z\d]){1,80}+"
_BASE64 = r"(?:[a-zA-Z\d+/=]|\\/)"
_KEY_BODY = (
    rf"(?:{_GAP}(?:Proc-Type|DEK-Info|Version|Comment): "
    rf"(?:[^\n\\ ]| (?!{_BASE64}{{40}}|DEK)){{0,99}}+){{0,4}}"
    # Both cases, unlike a hash or a row of X. A first line that trails off is an illustration.
    rf"(?={_GAP}(?={_BASE64}{{0,40}}[a-z])(?={_BASE64}{{0,40}}[A-Z]){_BASE64}{{40,}}+(?!\.\.\.|…))"
    rf"(?:{_GAP}{_BASE64}{{40,}}+)++"
    rf"(?:(?:{_GAP}{_BASE64}++){{0,2}}?{_GAP}{_KEY_ENDS}|{_GAP}{_BASE64}++(?<==))?"
)

_IN_URL = r"://[^\s/:@]{0,99}+:(?![$<{*])([^\s/@]{4,999}+)@"

_QUOTE = r"\\{0,8}['\"`]"
# For text in lower case. Each branch begins with a plain letter, which lets `re` skip ahead quickly.
_NAME = (
    r"(?:pass(?:word|wd|phrase)|pwd|secret|token|credentials?|key"
    # Not a test's `PASS: name`, nor a commit's `auth: subject`.
    r"|pass(?<!bypass)(?<!compass)(?:(?<=[\w.-]pass)(?<!\\npass)|(?!:))|auth(?!:))"
    r"(?:_(?:base|value|prod|production|staging|dev|test|live|old|new)|_?\d\d?)?"
    rf"(?:{_QUOTE}\]?|\*\*)?(?P<sign>[ \t]{{0,20}}(?:=>|:=|:\*\* |[:=])[ \t]{{0,20}}| )(?P<quote>{_QUOTE})?"
    rf"|authorization(?:{_QUOTE})?: ?(?:{_QUOTE})?(?:bearer|basic|token) |bearer "
)
# Most things named `key` are not secret.
_SECRET_KEY = (
    r"(?:api|access|secret|private|signing|encryption|master|license|account|auth|app|client|role|[?&])[_-]?$"
)
_VALUE = r"(?:[^\s'\"`\\,;&<>()\[\]{}\u2000-\U0010ffff]|&(?!\w{1,40}=))++"
_QUOTED_VALUE = rf"[^\s'\"`\\]++(?={_QUOTE})"
# A variable, a template, a path, an address, a name in code, a hidden value, or a further label.
_REFERENCE = (
    r"\$(?:[{(]|[A-Z_][A-Z_\d]*\b|[a-z_]+\b)|[<{\[=:]|%[(s]|%\w+%|#\{|\*\*\*|\.\.\.|--|\w{2,9}://"
    r"|(?:~|\.\.?|/[a-zA-Z][a-z]+)/|(?:process|os|self|this|config|settings|env|secrets)\.|[Bb]earer "
)
_ONLY_A_WORD = r"(?i:pass|secret|token|key|your|example|change|xxx)|^(?:[A-Z]+_[A-Z_]+|undefined|required)$"
_ID = r"[\da-f]{7,12}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"


class Secret(NamedTuple):
    start: int
    end: int
    # A private key with a body, or a well-known service's token. Anything else may be harmless.
    is_certain: bool


def secrets_in(text: str) -> Iterator[Secret]:
    """In order, and not overlapping."""
    return _joined([*_keys(text), *_words(text)])


def without_certain(text: str) -> str:
    """For text that people wrote to be read, where a loose shape is more often an example."""
    kept, done = [], 0
    for start, end, is_certain in _joined([*_keys(text), *_tokens(text)]):
        if is_certain:
            kept += [text[done:start], MASK]
            done = end
    return "".join([*kept, text[done:]])


def masked(text: str) -> str:
    return Masker().mask(text)


class Masker:
    """Masks one text after another, since a private key may come a line at a time."""

    def __init__(self) -> None:
        # A key has begun and not ended. Whoever knows that the next text is unrelated clears this.
        self.in_key = False

    def mask(self, text: str, *, label: str = "") -> str:
        """`label` is what stands before the text, such as `password: `. It is not given back."""
        text, done, kept = label + text, len(label), []
        for start, end, _ in _joined([*self._whole_keys(text, done), *_words(text)]):
            if end > done or start == end:  # An empty line of a key is masked too.
                kept += [text[done:start], MASK]
                done = end
        return "".join([*kept, text[done:]])

    def _whole_keys(self, text: str, position: int) -> Iterator[Secret]:
        """All from a header to its END line, whatever it looks like: the body may be yet to come."""
        while True:
            start = position
            if not self.in_key:
                if not (header := _compiled(_KEY_BEGINS).search(text, position)):
                    return
                start, position = header.span()
            end = _compiled(f"-----{_KEY_ENDS}").search(text, position)
            self.in_key, position = not end, end.end() if end else len(text)
            yield Secret(start, position, False)
            if not end:
                return


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """On first use, so that a command which scans nothing pays nothing."""
    return re.compile(pattern, re.ASCII)


def _joined(found: Iterable[Secret]) -> Iterator[Secret]:
    last = None
    for secret in sorted(found):
        if last and secret.start < last.end:
            last = Secret(last.start, max(last.end, secret.end), last.is_certain or secret.is_certain)
            continue
        if last:
            yield last
        last = secret
    if last:
        yield last


def _keys(text: str) -> Iterator[Secret]:
    for header in _compiled(_KEY_BEGINS).finditer(text):
        body = _compiled(_KEY_BODY).match(text, header.end())
        yield Secret(header.start(), (body or header).end(), bool(body))


def _words(text: str) -> list[Secret]:
    in_urls = [Secret(*found.span(1), False) for found in _compiled(_IN_URL).finditer(text)]
    return [*_tokens(text), *in_urls, *_named_values(text)]


def _tokens(text: str) -> Iterator[Secret]:
    position = 0
    while prefix := _compiled(_PREFIX).search(text, position):
        start, position = prefix.span()
        if not _compiled(_START).match(text, start):
            continue
        shape = _AFTER_PREFIX.get(prefix[0])
        rest = _compiled(shape).match(text, position) if shape else None
        nearly = _compiled(_NEARLY).match(text, start)
        if rest or nearly:
            position = max(found.end() for found in (rest, nearly) if found)
            yield Secret(start, position, bool(rest and not _compiled(_PLACEHOLDER).search(rest[0])))


def _named_values(text: str) -> Iterator[Secret]:
    # Of all letters, only this one grows in lower case, which would shift every span after it.
    lower, position = text.replace("İ", "i").lower(), 0
    while name := _compiled(_NAME).search(lower, position):
        start, position = name.span()
        # As in `DB_PASS=value`.
        is_variable = name["sign"] == "=" and text[start : name.start("sign")].isupper()
        if not _names_a_secret(name, is_variable) or _compiled(_REFERENCE).match(text, position):
            continue
        quoted = _compiled(_QUOTED_VALUE).match(text, position) if name["quote"] else None
        if not (found := quoted or _compiled(_VALUE).match(text, position)):
            continue
        position, value = found.end(), found[0] if quoted else found[0].rstrip(".:?*")
        is_literal = bool(quoted) or is_variable
        if _compiled(r"\d").search(value):
            is_call = text.startswith(("(", "["), position)
            is_id = name[0].startswith("token") and _compiled(_ID).fullmatch(value)
            is_secret = is_literal or not (is_call or is_id or len(value) < 7)
        else:
            is_secret = is_literal and not _compiled(_ONLY_A_WORD).search(value)
        if is_secret and len(value) >= 6:
            yield Secret(found.start(), found.start() + len(value), False)


def _names_a_secret(name: re.Match[str], is_variable: bool) -> bool:
    before = name.string[max(name.start() - 30, 0) : name.start()]
    if name["sign"] == " " and not _compiled(r"--[a-z-]*$").search(before):
        return False  # Only an option, such as `--password`, takes its value after a space.
    if not name[0].startswith("key"):
        return True
    if is_variable and before.endswith("_"):
        return not before.endswith(("public_", "cache_"))
    return bool(_compiled(_SECRET_KEY).search(before))
