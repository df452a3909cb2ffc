"""What looks like a secret, and how to mask it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

MASK = "[redacted]"


class Secret(NamedTuple):
    start: int
    end: int
    # A private key with a body, or a well-known service's token. Anything else may be harmless.
    is_certain: bool


# In text that quotes JSON, a word may follow an escape such as `\n`, and a quote may be escaped.
_START = r"(?:\b|(?<=\\[nrt]))"
_QUOTE = r"(?:\\*['\"])?"
# The one group that takes part in a match is the secret itself.
LIKELY_SECRET = re.compile(
    r"(?P<key>-----BEGIN [A-Z ]*PRIVATE KEY)"
    rf"|{_START}((?:AKIA|ASIA)[A-Z0-9]{{16}}\b"
    r"|AIza[\w-]{35,}|eyJ[\w-]{10,}\.eyJ[\w-]{10,}(?:\.[\w-]+)?"
    r"|(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk-|[sr]k_live_|npm_)(?=[\w-]{0,200}[\dA-Z])[\w-]{20,})"
    r"|://[^\s/:@]{1,99}:(?![$<{*])([^\s/@]{4,99})@"
    r"|(?i:(?:password|passwd|secret(?:[_-]?access[_-]?key)?|token|api[_-]?key)"
    rf"{_QUOTE}\s?[:=]\s?{_QUOTE}|authorization{_QUOTE}:\s?{_QUOTE}bearer )"
    r"(?=[\w+/=!@#-]{0,99}\d)([A-Za-z0-9][\w+/=!@#-]{7,}(?:[.$%^&*~?]+[\w+/=!@#-]+)*)"
)
_END_OF_KEY = re.compile(r"-----END [A-Z ]*PRIVATE KEY(?: BLOCK)?-*")
_BODY = re.compile(r"[A-Z -]{0,12}(?:\s+[A-Za-z0-9+/=]{40,})+(?:\s+[A-Za-z0-9+/=]+)?\s*")
_TOKEN = re.compile(
    r"A[KS]IA|AIza|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk-(?:ant|proj)-|[sr]k_live_|npm_"
)
_PLACEHOLDER = re.compile(r"(?i)example|your|(.)\1{5}")


def secrets_in(text: str) -> Iterator[Secret]:
    """In order, and not overlapping."""
    position = 0
    while found := LIKELY_SECRET.search(text, position):
        start, position = found.span(found.lastindex or 0)
        is_certain = bool(_TOKEN.match(text, start)) and not _PLACEHOLDER.search(text, start, position)
        if found["key"] and (body := _BODY.match(text, position)):
            is_certain, position = True, (_END_OF_KEY.match(text, body.end()) or body).end()
        yield Secret(start, position, is_certain)


def masked(text: str) -> str:
    return Masker().mask(text)


class Masker:
    """Masks one text after another, since a private key may come a line at a time."""

    def __init__(self) -> None:
        # A key has begun and not ended. Whoever knows that the next text is unrelated clears this.
        self.in_key = False

    def mask(self, text: str, *, label: str = "") -> str:
        """`label` is what stands before the text, such as `password: `. It is not given back."""
        text, done = label + text, len(label)
        kept, position = [], 0
        while True:
            if self.in_key:
                end = _END_OF_KEY.search(text, done)
                kept.append(MASK)
                if not end:
                    return "".join(kept)
                self.in_key, done, position = False, end.end(), end.end()
            found = LIKELY_SECRET.search(text, position)
            if not found:
                return "".join([*kept, text[done:]])
            start, position = found.span(found.lastindex or 0)
            if position > done:
                self.in_key = bool(found["key"])
                kept += [text[done:start], "" if self.in_key else MASK]
                done = position
