"""Messages that match a pattern."""

import hashlib
import heapq
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from handover.base import shell
from handover.base.errors import CannotJudge
from handover.base.secrets import MASK, masked
from handover.transcripts import index
from handover.transcripts.archive import Archive
from handover.transcripts.messages import Role, TranscriptMessage
from handover.transcripts.vocabulary import sieve

_CONTEXT = 100
# In a file of plain text each line is a message, so a private key's lines come without its header.
_LINE_OF_A_KEY = r"\s*(?:\d+\W\s*)?(?=\S*[G-Z])[A-Za-z0-9+/]{40,76}={0,2}\s*"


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

    def search(self, message: TranscriptMessage) -> re.Match[str] | None:
        return self.pattern.search(message.text) if not self.roles or message.role in self.roles else None


def matches(archive: Archive, query: Query) -> Iterator[Match]:
    """One for each message, however often it matches. Each has the whole text, until `excerpt` cuts it."""
    for saved, numbered in index.read(archive, sieve(query.pattern)):
        for message, nth in numbered:
            if query.search(message):
                place = (saved.session.id, message.file, message.line, nth)
                # The letter keeps a spreadsheet from taking the id for a number.
                yield Match(
                    f"m{_digest(place)}",
                    place[0],
                    message.role,
                    message.time,
                    message.file,
                    message.line,
                    message.text,
                )


def excerpt(match: Match, query: Query) -> Match:
    """The text is masked before it is cut, since half of a secret would not be recognised."""
    text = MASK if re.fullmatch(_LINE_OF_A_KEY, match.text) else masked(match.text)
    found = query.pattern.search(text) or re.search(re.escape(MASK), text)
    start, end = found.span() if found else (0, 0)
    start = max(start - _CONTEXT, 0)
    return match._replace(text=" ".join(text[start : min(end, start + 3 * _CONTEXT) + _CONTEXT].split()))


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
