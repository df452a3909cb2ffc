"""Messages that match a pattern, and the sessions behind a thread."""

import hashlib
import heapq
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from handover.agents.shared.records import TOOL_CALL
from handover.base import shell
from handover.base.errors import CannotJudge
from handover.chain.ledger import Ledger
from handover.chain.timeline import CARRIED, Timeline
from handover.transcripts.archive import Saved
from handover.transcripts.messages import Message, Role, messages

_CONTEXT = 100


class Match(NamedTuple):
    # The same for the same message, however the archive grows.
    id: str
    session: str
    role: Role
    time: str
    file: str
    line: int
    text: str


class Query(NamedTuple):
    pattern: re.Pattern[str]
    roles: tuple[str, ...]

    @classmethod
    def of(cls, text: str, roles: tuple[str, ...], *, ignore_case: bool) -> "Query":
        try:
            return cls(re.compile(text, re.MULTILINE | (re.IGNORECASE if ignore_case else 0)), roles)
        except (re.error, OverflowError, RecursionError) as error:
            raise CannotJudge(
                f"the pattern is no regular expression: {error}",
                f"to find it as typed: {shell.command(re.escape(text))}",
            ) from None

    def search(self, message: Message) -> re.Match[str] | None:
        return self.pattern.search(message.text) if not self.roles or message.role in self.roles else None


def matches(sessions: Iterable[Saved], query: Query) -> Iterator[Match]:
    """One for each message, however often it matches."""
    for saved in sessions:
        on_this_line: Counter[tuple[str, int]] = Counter()
        for message in messages(saved):
            on_this_line[message.file, message.line] += 1
            if found := query.search(message):
                place = (
                    saved.session.id,
                    message.file,
                    message.line,
                    on_this_line[message.file, message.line],
                )
                start = max(found.start() - _CONTEXT, 0)
                text = " ".join(
                    message.text[start : min(found.end(), start + 3 * _CONTEXT) + _CONTEXT].split()
                )
                # The letter keeps a spreadsheet from taking the id for a number.
                yield Match(
                    f"m{_digest(place)}",
                    place[0],
                    message.role,
                    message.time,
                    message.file,
                    message.line,
                    text,
                )


def pick(found: Iterable[Match], count: int, seed: int | None) -> tuple[list[Match], int]:
    """A sample for that seed or, with none, the last ones; and how many there were in all."""
    kept: list[tuple[str | int, int, Match]] = []
    total = 0
    for total, match in enumerate(found, 1):
        heapq.heappush(kept, (total if seed is None else _digest((seed, match.id)), total, match))
        if len(kept) > count:
            heapq.heappop(kept)
    return [match for _, _, match in sorted(kept)], total


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]


def behind_thread(sessions: list[Saved], ledger: Ledger, key: str) -> list[Saved]:
    """Those that changed its entry, were running while it was committed to, or typed its `Thread:` line."""
    events = Timeline.of(ledger).events(ledger, [key])[key]
    changers = [
        event.handover
        for event in events
        if event.handover in ledger.handovers.paths and event.kind != CARRIED
    ]
    authors = {ledger.handovers[name].front.session for name in changers if name}
    line = re.compile(rf"(?i)(?:\b|\\n)thread: *(?:[\w.-]+, *)*{re.escape(key)}(?![._-]?[a-z0-9])")
    return [
        saved
        for saved in sessions
        if saved.session.id in authors or key in saved.session.keys or _typed(saved, key, line)
    ]


def _typed(saved: Saved, key: str, line: re.Pattern[str]) -> bool:
    mentions = (
        name
        for name in saved.session.files
        if any(key.encode() in data.lower() for data in saved.lines(name))
    )
    return any(
        m.role == TOOL_CALL and line.search(m.text) for name in mentions for m in messages(saved, name)
    )


def holds_anywhere(saved: Saved, pattern: re.Pattern[str]) -> bool:
    """In the raw text of any version."""
    versions = map(saved.at_version, range(saved.session.version, 0, -1))
    lines = (line for version in versions for name in version.session.files for line in version.lines(name))
    return any(pattern.search(line.decode(errors="replace")) for line in lines)
