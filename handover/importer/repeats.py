"""Items that say again what another line said."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from handover.importer import headings, words
from handover.importer.naming import subject_of, telling_words
from handover.importer.parts import Part

_GENERIC = re.compile(
    r"add|implement\w*|build|create|continue|complete|finish|functionality|features?|system|support|set|up"
    r"|no|not|yet|[a-z]"
)
_UNSPACED = re.compile(rf"[{words.UNSPACED}]")
_PAIR = re.compile(rf"(?=({_UNSPACED.pattern}{{2}}))")
# A number that holds throughout a file, as that of a step or an option doesn't.
_NUMBER = re.compile(r"(?i)\b(?:task|story|feature|issue|bug) (?:#\d+|\d+(?:\.\d+)+)")
# Of the items that share a word, only the last few are compared, so the time stays linear.
_COMPARED = 30


class Said(NamedTuple):
    stems: frozenset[str]
    # Those before the first colon, dash or bracket, which often name the work.
    lead: frozenset[str]
    number: str | None
    line: int
    part: Part | None

    @classmethod
    def of(cls, text: str, line: int, part: Part | None = None) -> "Said":
        subject = subject_of(text)
        number = _NUMBER.search(text.partition("\n")[0][:60])
        lead = headings.CLAUSE_END.split(subject)[0]
        return cls(_stems(subject), _stems(lead), number[0].lower() if number else None, line, part)

    @property
    def terms(self) -> frozenset[str]:
        return self.stems | {self.number} if self.number else self.stems


class Index:
    def __init__(self) -> None:
        self._by_term: defaultdict[str, list[Said]] = defaultdict(list)

    def add(self, said: Said) -> None:
        for term in said.terms:
            self._by_term[term].append(said)

    def line_of(self, said: Said, matches: Callable[[Said, Said], bool]) -> int | None:
        others = {other for term in said.terms for other in self._by_term[term][-_COMPARED:]}
        return min((other.line for other in others if matches(said, other)), default=None)


def repeats(said: Said, other: Said) -> bool:
    """A writer lists nothing twice in one section, seldom in one list, and often in a second list."""
    if said.part is other.part:
        return False
    if said.number and other.number:
        return said.number == other.number
    fewer, more = sorted((said.stems, other.stems), key=len)
    # Items that differ by a number are a series.
    if all(any(map(str.isdigit, own)) for own in (fewer - more, more - fewer)):
        return False
    shared = len(fewer & more)
    if fewer == more or shared < 2:
        return fewer == more
    if said.part and other.part and said.part.whole_list is other.part.whole_list:
        return shared >= 0.75 * len(fewer) and shared * 3 >= len(more)
    is_named = any(len(a.lead) > 1 and a.lead <= b.stems for a, b in ((said, other), (other, said)))
    is_most = shared * 2 >= len(fewer) if shared > 2 else len(fewer) <= 3
    return is_named or (is_most and shared * 4 >= len(more))


def is_settled_by(said: Said, done: Said) -> bool:
    """An item with one word more, such as `test`, may be the next step of what is done."""
    if said.number and done.number:
        return said.number == done.number
    return len(said.stems) > 1 and said.stems in (done.stems, done.lead)


def _stems(text: str) -> frozenset[str]:
    spaced = (word[:5] for word in telling_words(_UNSPACED.sub(" ", text)) if not _GENERIC.fullmatch(word))
    return frozenset([*(word.removesuffix("s") for word in spaced), *_PAIR.findall(text)])
