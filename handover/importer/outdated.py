"""Doubts that only the whole document shows: older entries, summaries and repeats."""

import re

from handover.importer.parts import Item, Part
from handover.importer.repeats import Repeats

_SUMMARY = re.compile(r"(?i)next|focus")
_NEXT = re.compile(r"(?i)\W*next(?: steps?| session)?\W*")
# With this many items in lists, a lone `Next:` line most often sums them up.
_ENOUGH = 3


def doubt_the_outdated(parts: list[Part], older: set[int]) -> None:
    for part in parts:
        # What was doubtful even in its own day is not worth asking about.
        kept = (item for item in part.items if not (item.doubt and item.lines.start in older))
        part.items = [
            _doubted(item, "is in an older entry") if item.lines.start in older else item for item in kept
        ]
    summaries = [part for part in parts if part.is_one_line and _SUMMARY.search(part.heading)]
    listed = sum(not item.doubt for part in parts if not part.is_one_line for item in part.items)
    for part in summaries if listed >= _ENOUGH else ():
        part.items = [_doubted(item, "may sum up other items") for item in part.items]
    nexts = [part for part in parts if _NEXT.fullmatch(part.heading) and any(not i.doubt for i in part.items)]
    # A log whose entries have no dates or numbers doesn't say which is the newest.
    for part in nexts if len(nexts) >= _ENOUGH else ():
        part.items = [_doubted(item, "may be in an older entry") for item in part.items]
    repeats = Repeats()
    for part in parts:
        for at, item in enumerate(part.items):
            if not item.doubt and (line := repeats.line_of(item.text, item.lines.start + 1, part)):
                part.items[at] = _doubted(item, f"may repeat line {line}")


def _doubted(item: Item, why: str) -> Item:
    return item._replace(doubt=item.doubt or why)
