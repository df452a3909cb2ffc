"""The rules for one commit message. Each is a function to its faults, and `_rule` makes it known."""

from __future__ import annotations

import re
from functools import cache

from handover.base import keys
from handover.base.errors import CannotJudge
from handover.base.findings import ERROR, OFF, WARNING, Finding
from handover.message.forge_shapes import is_any_revert
from handover.message.reading import Message, key_list, without_request_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from handover.base.config import Config

    # The cause, the mend and the line.
    Faults = Iterator[tuple[str, str, int | None]]
    Check = Callable[[Message, Config], Faults]

LANE = r"[a-z0-9._/-]+"
# That of the messages that the tool writes.
OWN_LANE = "handover"

# The first two are warnings that the commit hook gives from the keys that it last knew of.
DEFAULT_SEVERITY = {"similar-key": WARNING, "closed-thread": WARNING}

_SUBJECT = re.compile(rf"({LANE})(?:\([^()]+\))?!?: +\S")
_UNSQUASHED = ("fixup! ", "squash! ", "amend! ")
_KEYS_SHOWN = 40
_PATTERN_SECONDS = 2
# `Thread:`, `Closes-Thread:`, and what people type for them.
_LABEL = r"(?i:(?:clos[a-z]*+[-_ ]?)?(?:thread|thraed|thead|thred|tread)s? *:)"

_RULES: dict[str, Check] = {}
_FOR_KEYS = ["bad-key", "similar-trailer"]
# Those that a plain message is not known to pass. A new rule is among them unless it says otherwise.
_FOR_PLAIN: list[str] = []


def _rule(name: str, *, passes_plain: bool = False, severity: str = ERROR) -> Callable[[Check], Check]:
    def register(check: Check) -> Check:
        _RULES[name] = check
        DEFAULT_SEVERITY[name] = severity
        _FOR_PLAIN.extend([] if passes_plain else [name])
        return check

    return register


def judge_message(message: Message, config: Config, *, shaped: bool) -> list[Finding]:
    """`shaped` is false for merges and exempt authors, of which only good keys are asked."""
    if not shaped or is_any_revert(message.subject):
        return _judge(message, config, _FOR_KEYS)
    return _judge(
        message, config, [*_FOR_KEYS, "unsquashed"] if message.subject.startswith(_UNSQUASHED) else [*_RULES]
    )


def judge_text(text: str, config: Config, *, shaped: bool) -> list[Finding]:
    """For speed, it skips the rules that a plain message is known to pass."""
    if shaped and is_plain(text, config):
        return _judge(Message(text), config, _FOR_PLAIN) if _FOR_PLAIN else []
    return judge_message(Message(text), config, shaped=shaped)


def is_plain(text: str, config: Config) -> bool:
    plain = _plain_message().fullmatch(text)
    return (
        plain is not None
        and text.isascii()
        and not config.subject_pattern
        and plain.end(1) <= config.subject_max
        and (not config.lanes or plain[2] in config.lanes)
    )


@cache
def _plain_message() -> re.Pattern[str]:
    body = rf"[A-Za-z]++[ ,.'][^:\n]*+\n(?:(?![ \t]*{_LABEL}).*+\n)*+"
    threads = rf"(?:Thread: (?=.{{,{keys.MAX_LENGTH}}}+\n)[a-z0-9]++(?:[._-][a-z0-9]++)*+\n)++"
    return re.compile(
        rf"(({LANE}): \S.*+)\n\n{body}{threads}(?:(?!{_LABEL})[A-Za-z]++-[A-Za-z-]++: .*+\n)*+\n*"
    )


def _judge(message: Message, config: Config, names: list[str]) -> list[Finding]:
    found = [
        Finding(name, cause, mend, line=line)
        for name in names
        for cause, mend, line in _RULES[name](message, config)
    ]
    return at_configured_severity(found, config)


def key_warnings(message: Message, config: Config, live: list[str], closed: list[str]) -> list[Finding]:
    """Warnings about the keys named, given those that are open or pending, and those that are closed."""
    found = []
    for key in message.keys:
        if key in live:
            continue
        if key in closed:
            from handover.base import shell

            text = f"`{key}` is closed, so the next handover must list it again"
            mend = shell.command("handover", "new", "--reopen", f"{key}=why it is back")
            found.append(Finding("closed-thread", text, mend, key=key))
        elif other := keys.near_miss(key, live + closed):
            text = f"`{key}` is a new key, and very like `{other}`"
            found.append(Finding("similar-key", text, f"if you meant `{other}`: git commit --amend", key=key))
    return at_configured_severity(found, config)


def name_open_keys(finding: Finding, open_keys: list[str]) -> None:
    if open_keys:
        more = f" and {len(open_keys) - _KEYS_SHOWN} more" if len(open_keys) > _KEYS_SHOWN else ""
        finding.message += f"; open threads: {', '.join(open_keys[:_KEYS_SHOWN])}{more}"


def at_configured_severity(found: list[Finding], config: Config) -> list[Finding]:
    for finding in found:
        finding.severity = config.rules.get(finding.rule, DEFAULT_SEVERITY[finding.rule])
    return [finding for finding in found if finding.severity != OFF]


@_rule("bad-key", passes_plain=True)
def _bad_key(message: Message, _: Config) -> Faults:
    for number, value in message.bad_values:
        mended = ", ".join(filter(None, (keys.slug(part) for part in value.split(",")[:10]))) or keys.NONE
        mend = f"write `Thread: {mended}`; commas separate several keys"
        yield f"`{value[:80]}` is not a key: {keys.SHAPE}", mend, number + 1


@_rule("similar-trailer", passes_plain=True, severity=WARNING)
def _similar_trailer(message: Message, _: Config) -> Faults:
    for number, line in enumerate(message.lines):
        typed = line if line.isascii() else _as_ascii(line)
        is_read = number in message.thread_lines or number in dict(message.bad_values)
        label = re.match(_LABEL, typed) if number and ":" in typed and not is_read else None
        if label and (named := key_list(typed[label.end() :])):
            meant = "Closes-Thread" if typed[0] in "cC" else "Thread"
            odd = [f"U+{ord(one):04X}" for one in line if not one.isascii()]
            cause = f"`{label[0]}` is not read" if not odd else f"{odd[0]} only looks like plain text"
            yield f"{cause}, so this line does nothing", f"write `{meant}: {', '.join(named)}`", number + 1


def _as_ascii(line: str) -> str:
    """As far as it only looks otherwise: full-width signs, other dashes and spaces, and what is invisible."""
    import unicodedata

    plain = unicodedata.normalize("NFKC", line).replace("\u3001", ",")
    stand_ins = {"Pd": "-", "Cf": ""}
    return "".join(stand_ins.get(unicodedata.category(one), one) for one in plain)


@_rule("unsquashed", passes_plain=True)
def _unsquashed(message: Message, _: Config) -> Faults:
    if message.subject.startswith(_UNSQUASHED):
        yield f"`{message.subject[:60]}` was never squashed", "git rebase -i --autosquash", 1


@_rule("subject-shape", passes_plain=True)
def _subject_shape(message: Message, config: Config) -> Faults:
    if pattern := config.subject_pattern:
        subject = without_request_number(message.subject)
        if not (subject.startswith(f"{OWN_LANE}: ") or _matches(pattern, subject)):
            mend = "reword it to match, or change `subject_pattern` in .handover.yaml"
            yield f"the subject `{subject[:80]}` doesn't match `{pattern}`", mend, 1
    elif not _SUBJECT.match(message.subject):
        lane = config.lanes[0] if config.lanes else "auth"
        mend = f"start it with a lower-case lane, as in `{lane}: retry the refresh once`"
        yield f"the subject `{message.subject[:80]}` is not `lane: act`", mend, 1
    if len(message.lines) > 1 and message.lines[1].strip():
        yield "no blank line follows the subject", "add a blank line", 2


def _matches(pattern: str, subject: str) -> bool:
    from handover.base.time_limit import time_limit

    try:
        with time_limit(_PATTERN_SECONDS):
            return re.search(pattern, subject) is not None
    except TimeoutError:
        cause = f"`subject_pattern` took over {_PATTERN_SECONDS} seconds to try on `{subject[:80]}`"
        mend = "in .handover.yaml, rewrite it without a repeat inside a repeat: `[a-z ]+` for `([a-z]+ ?)+`"
        raise CannotJudge(cause, mend) from None


@_rule("unknown-lane", passes_plain=True)
def _unknown_lane(message: Message, config: Config) -> Faults:
    shape = _SUBJECT.match(message.subject)
    if shape and config.lanes and shape[1] not in (*config.lanes, OWN_LANE):
        mend = f"use one of {', '.join(config.lanes)}, or add it to `lanes` in .handover.yaml"
        yield f"`{shape[1]}` is not a lane{keys.did_you_mean(shape[1], config.lanes)}", mend, 1


@_rule("subject-length", passes_plain=True)
def _subject_length(message: Message, config: Config) -> Faults:
    if (length := len(without_request_number(message.subject))) > config.subject_max:
        cause = f"the subject is too long: {length}>{config.subject_max} characters"
        yield cause, "shorten it, and move the detail to the body", 1


@_rule("missing-body", passes_plain=True)
def _missing_body(message: Message, _: Config) -> Faults:
    if not message.has_body():
        yield "the message has no body", "say why, in a paragraph below the subject", None


@_rule("missing-thread", passes_plain=True)
def _missing_thread(message: Message, _: Config) -> Faults:
    if not message.thread_lines and not message.bad_values:
        mend = "end the message with `Thread: KEY`, or with `Thread: none` if it advances no thread"
        yield "the message has no `Thread:` line", mend, None
