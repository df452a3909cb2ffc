"""Doubts that only the whole document shows: older entries, summaries, finished work and repeats."""

import re
from collections.abc import Iterator

from handover.importer import headings, marks
from handover.importer.headings import Says
from handover.importer.log import older_lines
from handover.importer.outline import Kind, Node
from handover.importer.parts import Item, Part
from handover.importer.repeats import Index, Said, is_settled_by, repeats

_SUMMARY = re.compile(r"(?i)next|focus")
_NEXT = re.compile(r"(?i)\W*next(?: steps?| session)?\W*")
_RETIRED = re.compile(
    r"(?i)\W*(?:this (?:\w+ ){1,2}is (?:now )?)?"
    r"(?:historical|archived|superseded|outdated|obsolete|deprecated|stale|out of date)"
    r"(?: document| file| record| by\b|[.!]| [-\u2013\u2014]|$)"
)
# With this many items in lists, a lone `Next:` line most often sums them up.
_ENOUGH = 3


def doubt_the_outdated(parts: list[Part], root: Node, title: Node | None) -> None:
    _doubt_older_entries(parts, older_lines(root, title))
    if any(node.kind is Kind.PARAGRAPH and _RETIRED.match(node.words) for node in (title or root).children):
        _doubt_all(parts, "is in a file that calls itself outdated")
    listed = sum(not item.doubt for part in parts if not part.is_one_line for item in part.items)
    if listed >= _ENOUGH:
        summaries = [part for part in parts if part.is_one_line and _SUMMARY.search(part.heading)]
        _doubt_all(summaries, "may sum up other items")
    nexts = [part for part in parts if _NEXT.fullmatch(part.heading) and any(not i.doubt for i in part.items)]
    # A log whose entries have no dates or numbers doesn't say which is the newest.
    if len(nexts) >= _ENOUGH:
        _doubt_all(nexts, "may be in an older entry")
    _doubt_what_is_said_elsewhere(parts, root)


def _doubt_older_entries(parts: list[Part], older: set[int]) -> None:
    for part in parts:
        # What was doubtful even in its own day is not worth asking about.
        kept = (item for item in part.items if not (item.doubt and item.lines.start in older))
        part.items = [
            _doubted(item, "is in an older entry") if item.lines.start in older else item for item in kept
        ]


def _doubt_what_is_said_elsewhere(parts: list[Part], root: Node) -> None:
    done, taken = Index(), Index()
    own_lines = {line for part in parts for item in part.items for line in item.lines}
    for node in _finished(root):
        if node.lines.start not in own_lines:
            done.add(Said.of(marks.CHECKED.sub("", node.markdown, 1), node.lines.start + 1))
    # Each phase of a plan may have a box for the same step.
    marked = {node.lines.start for node in root.below() if node.is_marked_open}
    for part in parts:
        sure = sum(not item.doubt for item in part.items)
        for at, item in enumerate(part.items):
            if item.doubt:
                continue
            said = Said.of(item.text, item.lines.start + 1, part)
            may_be_stale = said.number or item.lines.start not in marked
            if may_be_stale and (line := done.line_of(said, is_settled_by)):
                part.items[at] = _doubted(item, f"may be done, by line {line}")
            elif line := taken.line_of(said, repeats):
                part.items[at] = _doubted(item, f"may repeat line {line}")
            else:
                taken.add(said)
        left = sum(not item.doubt for item in part.items)
        if left * 3 < sure:
            _doubt_all([part], "is in a list that is mostly done or said elsewhere")


def _finished(parent: Node, *, is_under_done: bool = False) -> Iterator[Node]:
    for node in parent.children:
        if node.is_done or (is_under_done and node.kind is Kind.ITEM):
            yield node
        if node.is_group:
            yield from _finished(node, is_under_done=headings.judge(node.words) is Says.DONE)


def _doubt_all(parts: list[Part], why: str) -> None:
    for part in parts:
        part.items = [_doubted(item, why) for item in part.items]


def _doubted(item: Item, why: str) -> Item:
    return item._replace(doubt=item.doubt or why)
