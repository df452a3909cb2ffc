"""Items that say again what an earlier one said."""

import re
from collections import defaultdict
from typing import NamedTuple

from handover.importer import words
from handover.importer.naming import subject_of, telling_words

_GENERIC = re.compile(
    r"add|implement\w*|build|create|continue|complete|finish|functionality|features?|system|support"
)
_UNSPACED = re.compile(rf"(?=([{words.UNSPACED}]{{2}}))")
# Of the items that share a word, only the last few are compared, so the time stays linear.
_COMPARED = 30


class _Said(NamedTuple):
    stems: frozenset[str]
    line: int
    place: object


class Repeats:
    def __init__(self) -> None:
        self._by_stem: defaultdict[str, list[_Said]] = defaultdict(list)

    def line_of(self, text: str, line: int, place: object) -> int | None:
        """The line that it repeats. A writer lists nothing twice in one place, so like items there differ."""
        said = _Said(_stems(text), line, place)
        others = {other for stem in said.stems for other in self._by_stem[stem][-_COMPARED:]}
        alike = [
            other.line for other in others if other.place is not place and _alike(said.stems, other.stems)
        ]
        if not alike:
            for stem in said.stems:
                self._by_stem[stem].append(said)
        return min(alike, default=None)


def _stems(text: str) -> frozenset[str]:
    subject = subject_of(text)
    spaced = (word[:5] for word in telling_words(subject) if not _GENERIC.fullmatch(word))
    return frozenset([*(word.removesuffix("s") for word in spaced), *_UNSPACED.findall(subject)])


def _alike(one: frozenset[str], other: frozenset[str]) -> bool:
    fewer, more = sorted((one, other), key=len)
    if any(stem.isdigit() for stem in fewer - more):
        return False
    shared = len(fewer & more)
    return fewer == more or (shared > 1 and shared >= 0.75 * len(fewer) and shared * 3 >= len(more))
