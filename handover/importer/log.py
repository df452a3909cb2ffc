"""Running logs, in which only the newest entry says what is open today."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from handover.importer import headings, words
from handover.importer.headings import Says
from handover.importer.outline import Kind, Node

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?P<name>{'|'.join(_MONTHS)})[a-z]*\.?"
_DATES = [
    re.compile(pattern)
    for pattern in (
        r"(?P<year>20\d\d)[-/.年년] ?(?P<month>\d\d?)[-/.月월] ?(?P<day>\d\d?)",
        r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>20\d\d)",
        rf"\b{_MONTH} (?P<day>\d\d?)\w{{0,2}},? (?P<year>20\d\d)",
        rf"(?P<day>\d\d?) {_MONTH},? (?P<year>20\d\d)",
    )
]
_NUMBERED = re.compile(rf"\W*(?:\w+ )?{words.SESSION.pattern}(?: \w+)??[ :#-]*(\d{{1,4}})(?![\d]|[-.]\d\d)")
_EARLIER = re.compile(
    r"\W*(?:(?:previous|earlier|older|prior|past) (?:session|handoff|handover|entr|update)|archive)"
)


class Entry(NamedTuple):
    node: Node
    parent: Node
    # Each is empty if the entry gives none.
    date: tuple[int, ...]
    number: tuple[int, ...]


def older_lines(root: Node, title: Node | None) -> set[int]:
    """The lines of every entry but the newest."""
    older = {
        line
        for node in root.below()
        if node.kind is Kind.HEADING and node is not title and _EARLIER.match(words.folded(node.words))
        for line in node.lines
    }
    entries = _joined(list(_entries(root)))
    levels = Counter(level for level, *_ in {(_level(entry), entry.date, entry.number) for entry in entries})
    level = min(levels, key=lambda level: (-levels[level], level), default=None)
    entries = [entry for entry in entries if _level(entry) == level]
    if len(entries) < 2:
        return older
    newest = _newest(entries)
    for entry, lines in zip(entries, _spans(entries), strict=True):
        if entry is not newest and not (entry.number and entry[2:] == newest[2:]):
            older.update(lines)
    return older


def starts_entry(node: Node) -> bool:
    """A plain line such as `Session 4: billing`, which ends the section above it though it is no heading."""
    return node.kind in (Kind.PARAGRAPH, Kind.LABEL) and bool(_NUMBERED.match(words.folded(node.words)))


def _level(entry: Entry) -> int:
    return entry.node.section.level if entry.node.section else 7


def _entries(parent: Node) -> Iterator[Entry]:
    """Under a heading of open work, a date or a session's number is a plan."""
    is_open = parent.markdown and headings.judge(parent.words) is Says.OPEN
    for before_it, node in zip([None, *parent.children], parent.children, strict=False):
        is_plan = is_open and (node.section or not before_it or before_it.kind is Kind.PARAGRAPH)
        text = words.folded(node.words)
        is_title = node.section and node.section.level == 1
        number, (date, before) = (_NUMBERED.search if is_title else _NUMBERED.match)(text), _date(text)
        is_line = node.is_group or (node.kind is Kind.PARAGRAPH and len(text) < 100)
        is_dated = date and (
            len(before.split()) < 4 if node.kind is Kind.HEADING else not re.search(r"\w", before)
        )
        is_dated = is_dated or bool(date and words.SESSION.search(before) and node.is_group)
        if is_line and not is_plan and (number or is_dated) and not re.match(r"\W*next", text):
            yield Entry(node, parent, date, (int(number[1]),) if number else ())
        if node.kind is Kind.HEADING:
            yield from _entries(node)


def _date(text: str) -> tuple[tuple[int, ...], str]:
    """The first date, and what comes before it."""
    for found in filter(None, (pattern.search(text) for pattern in _DATES)):
        name = found.groupdict().get("name")
        month = _MONTHS.index(name) + 1 if name else int(found["month"])
        return (int(found["year"]), month, int(found["day"])), text[: found.start()]
    return (), text


def _newest(entries: list[Entry]) -> Entry:
    """Logs grow at either end, and some at both, so dates and numbers count for more than place."""
    steps = [
        (a < b) - (a > b)
        for one, other in pairwise(entries)
        for a, b in ((one.date, other.date), (one.number, other.number))
        if a and b
    ]
    last_first = entries[::-1] if sum(steps) >= 0 else entries
    if all(entry.date for entry in entries):
        return max(last_first, key=lambda entry: entry.date)
    if all(entry.number for entry in entries):
        return max(last_first, key=lambda entry: entry.number)
    return last_first[0]


def _joined(entries: list[Entry]) -> list[Entry]:
    """A session's number with its date on the next line heads one entry, and not two."""
    joined: list[Entry] = []
    for entry in entries:
        above = joined[-1] if joined else None
        is_right_below = above and not above.node.children and above.node.lines.stop == entry.node.lines.start
        if (
            above
            and is_right_below
            and not (above.date and entry.date)
            and not (above.number and entry.number)
        ):
            joined[-1] = entry._replace(date=above.date or entry.date, number=above.number or entry.number)
        else:
            joined.append(entry)
    return joined


def _spans(entries: list[Entry]) -> Iterator[range]:
    """Where an entry's sections are its siblings, and not its children, it runs up to the next entry."""
    nodes = [entry.node for entry in entries]
    gaps = sum(
        one.parent is other.parent and one.node.lines.stop < other.node.lines.start
        for one, other in pairwise(entries)
    )
    are_nested = nodes[0].kind is Kind.HEADING and gaps * 2 < len(nodes)
    end = max(entry.parent.lines.stop for entry in entries)
    for entry, stop in zip(entries, [*(node.lines.start for node in nodes[1:]), end], strict=True):
        if are_nested and entry.node.children:
            yield entry.node.lines
        else:
            yield range(entry.node.lines.start, stop)
