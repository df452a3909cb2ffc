"""Doubts that only the whole document shows: older entries and repeats."""

import re
from collections import Counter, defaultdict

from handover.importer.naming import subject_of, telling_words
from handover.importer.outline import Kind, Node
from handover.importer.parts import Item, Part

_NEXT = re.compile(r"(?i)\W*next(?: steps?| session)?\W*")
_RETIRED = re.compile(
    r"(?i)\W*(?:this (?:\w+ ){1,2}is (?:now )?)?"
    r"(?:historical|archived|superseded|outdated|obsolete|deprecated|stale|out of date)"
    r"(?: document| file| record| by\b|[.!]| [-\u2013\u2014]|$)"
)
_ENTRIES_IN_A_LOG = 3
# Of the items that share a word, only the last few are compared, so the time stays linear.
_COMPARED = 30


def doubt_the_outdated(parts: list[Part], root: Node, title: Node | None) -> None:
    if any(node.kind is Kind.PARAGRAPH and _RETIRED.match(node.words) for node in (title or root).children):
        _doubt_all(parts, "is in a file that calls itself outdated")
    nexts = [part for part in parts if _NEXT.fullmatch(part.heading) and any(not i.doubt for i in part.items)]
    # A running log has one in each entry, and only the newest says what is open today.
    if len(nexts) >= _ENTRIES_IN_A_LOG:
        _doubt_all(nexts, "may be in an older entry")
    _doubt_repeats(parts)


def _doubt_repeats(parts: list[Part]) -> None:
    """A writer lists nothing twice in one section, and often again in a second."""
    lines_by_stem: defaultdict[str, list[int]] = defaultdict(list)
    for part in parts:
        said = {item: _stems(item.text) for item in part.items if not item.doubt}
        for at, item in enumerate(part.items):
            stems = said.get(item, set())
            sharing = Counter(line for stem in sorted(stems) for line in lines_by_stem[stem][-_COMPARED:])
            for line, shared in sharing.most_common(1):
                if shared > 1 and shared * 2 >= len(stems):
                    part.items[at] = _doubted(item, f"may repeat line {line}")
        for item, stems in said.items():
            for stem in stems:
                lines_by_stem[stem].append(item.lines.start + 1)


def _stems(text: str) -> set[str]:
    return {word[:5].removesuffix("s") for word in telling_words(subject_of(text))}


def _doubt_all(parts: list[Part], why: str) -> None:
    for part in parts:
        part.items = [_doubted(item, why) for item in part.items]


def _doubted(item: Item, why: str) -> Item:
    return item._replace(doubt=item.doubt or why)
