"""The rules for one commit message."""

from __future__ import annotations

import re
from functools import cache

from handover.base import keys
from handover.base.findings import ERROR, OFF, WARNING, Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from handover.base.config import Config
    from handover.message.reading import Message

DEFAULT_SEVERITY = {
    "subject-shape": ERROR,
    "subject-length": ERROR,
    "unknown-lane": ERROR,
    "missing-body": ERROR,
    "missing-thread": ERROR,
    "bad-key": ERROR,
    "unsquashed": ERROR,
    "similar-key": WARNING,
    "closed-thread": WARNING,
}
LANE = r"[a-z0-9._/-]+"

_SUBJECT = re.compile(rf"({LANE})(?:\([^()]+\))?!?: +\S")
_UNSQUASHED = ("fixup! ", "squash! ", "amend! ")
_KEYS_SHOWN = 40


def judge_message(message: Message, config: Config, *, shaped: bool) -> list[Finding]:
    """`shaped` is false for merges and exempt authors, of which only good keys are asked."""
    found = list(_bad_keys(message)) if message.bad_values else []
    subject = message.subject
    if shaped and not _is_revert(subject):
        if subject.startswith(_UNSQUASHED):
            found.append(
                Finding("unsquashed", f"`{subject[:60]}` was never squashed", "git rebase -i --autosquash")
            )
        else:
            found += _subject_faults(subject, config)
            found += _body_faults(message)
    return _at_configured_severity(found, config) if found else found


def is_plainly_fine(text: str, config: Config) -> bool:
    """True only where `judge_message` would find nothing. It spares a long range most of its reading."""
    plain = _plain_message().fullmatch(text)
    return (
        plain is not None
        and len(plain[1]) <= config.subject_max
        and (not config.lanes or plain[2] in config.lanes)
        and not any(len(line) > len("Thread: ") + keys.MAX_LENGTH for line in plain[3].split("\n"))
    )


@cache
def _plain_message() -> re.Pattern[str]:
    body = r"[A-Za-z]++[ ,.'][^:\n]*+\n(?:(?![ \t]*(?i:thread:)).*+\n)*+"
    threads = r"(?:Thread: [a-z0-9]++(?:[._-][a-z0-9]++)*+\n)++"
    return re.compile(rf"(({LANE}): \S.*+)\n\n{body}({threads})(?:[A-Za-z]++-[A-Za-z-]++: .*+\n)*+\n*")


def judge_request(title: str, messages: list[Message], config: Config) -> list[Finding]:
    """A pull request that will be squashed: its title becomes the subject, and its messages the body."""
    if _is_revert(title):
        return []
    found = list(_subject_faults(title, config))
    for finding in found:
        finding.message = f"in the pull request's title, {finding.message}"
        finding.line = None
    if not any(message.thread_lines for message in messages):
        fix = "git commit --amend --no-edit --trailer 'Thread: none'  # or the key that it advances"
        found.append(Finding("missing-thread", "no commit in the pull request has a `Thread:` line", fix))
    return _at_configured_severity(found, config)


def key_hints(message: Message, config: Config, live: list[str], closed: list[str]) -> list[Finding]:
    """Warnings about the keys named, given those that are open or pending, and those that are closed."""
    found = []
    for key in message.keys:
        if key in live:
            continue
        if key in closed:
            text = f"`{key}` is closed, so the next handover must list it again"
            fix = f'handover new --reopen {key}="why it is back"'
            found.append(Finding("closed-thread", text, fix, key=key))
        elif other := keys.near_miss(key, live + closed):
            text = f"`{key}` is a new key, and very like `{other}`"
            found.append(Finding("similar-key", text, f"if you meant `{other}`: git commit --amend", key=key))
    return _at_configured_severity(found, config)


def name_open_keys(finding: Finding, open_keys: list[str]) -> None:
    if open_keys:
        more = f" and {len(open_keys) - _KEYS_SHOWN} more" if len(open_keys) > _KEYS_SHOWN else ""
        finding.message += f"; open threads: {', '.join(open_keys[:_KEYS_SHOWN])}{more}"


def _at_configured_severity(found: list[Finding], config: Config) -> list[Finding]:
    for finding in found:
        finding.severity = config.rules.get(finding.rule, DEFAULT_SEVERITY[finding.rule])
    return [finding for finding in found if finding.severity != OFF]


def _is_revert(subject: str) -> bool:
    return subject.startswith(('Revert "', 'Reapply "')) and _without_request_number(subject).endswith('"')


def _without_request_number(subject: str) -> str:
    rest, _, last = subject.rpartition(" ")
    return rest if last[:2] in ("(#", "(!") and last[-1] == ")" and last[2:-1].isdigit() else subject


def _subject_faults(subject: str, config: Config) -> Iterator[Finding]:
    shape = _SUBJECT.match(subject)
    if not shape:
        lane = config.lanes[0] if config.lanes else "auth"
        yield Finding(
            "subject-shape",
            f"the subject `{subject[:80]}` is not `lane: act`",
            f"start it with a lower-case lane, as in `{lane}: retry the refresh once`",
            line=1,
        )
    elif config.lanes and shape[1] not in config.lanes and shape[1] != "handover":
        yield Finding(
            "unknown-lane",
            f"`{shape[1]}` is not a lane{keys.did_you_mean(shape[1], config.lanes)}",
            f"use one of {', '.join(config.lanes)}, or add it to `lanes` in .handover.yaml",
            line=1,
        )
    if len(subject) > config.subject_max and (
        (length := len(_without_request_number(subject))) > config.subject_max
    ):
        yield Finding(
            "subject-length",
            f"the subject is too long: {length}>{config.subject_max} characters",
            "shorten it, and move the detail to the body",
            line=1,
        )


def _body_faults(message: Message) -> Iterator[Finding]:
    if len(message.lines) > 1 and message.lines[1].strip():
        yield Finding("subject-shape", "no blank line follows the subject", "add a blank line", line=2)
    if not message.has_body():
        yield Finding("missing-body", "the message has no body", "say why, in a paragraph below the subject")
    if not message.thread_lines and not message.bad_values:
        fix = "end the message with `Thread: KEY`, or with `Thread: none` if it advances no thread"
        yield Finding("missing-thread", "the message has no `Thread:` line", fix)


def _bad_keys(message: Message) -> Iterator[Finding]:
    for number, value in message.bad_values:
        mended = ", ".join(filter(None, (keys.slug(part) for part in value.split(",")[:10]))) or keys.NONE
        yield Finding(
            "bad-key",
            f"`{value[:80]}` is not a key: {keys.SHAPE}",
            f"write `Thread: {mended}`; commas separate several keys",
            line=number + 1,
        )
