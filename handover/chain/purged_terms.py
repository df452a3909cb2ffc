"""How a purged term is matched, and how it is read back from the change that took it out."""

import json
import re
from collections.abc import Iterable
from urllib.parse import quote, unquote

from handover.chain.note_log import PURGED

_GAP = r"(?:[\s~>_-]|\\n)+"
_ANY_BLANK = re.compile(r"\(purged\)|purged\d*")
_LONGEST = 4000
# Each try reads all the removed lines.
_MOST_TRIES = 200


def pattern_of(*terms: str) -> re.Pattern[str]:
    """In any letter case, across a line's end, and as a slug, a link or a quoted field spells it."""
    spellings = {
        spelling
        for term in terms
        for spelling in (
            term,
            json.dumps(term, ensure_ascii=False)[1:-1],
            json.dumps(term)[1:-1],
            term.replace(">", "\\u003e"),
            quote(term),
        )
    }
    longest_first = sorted(spellings, key=lambda one: (-len(one), one))
    return re.compile(
        "|".join(_GAP.join(map(re.escape, one.split())) for one in longest_first), re.IGNORECASE
    )


def terms_blanked(before: str, after: str) -> list[str]:
    """What stood where the later text has new blanks, and is now nowhere in it."""
    old, new = dict.fromkeys(before.split("\n")), dict.fromkeys(after.split("\n"))
    removed = [line for line in old if line not in new]
    blanked = {_alike(line): line for line in new if line not in old and "purged" in line}
    terms: list[str] = []
    explained: set[str] = set()
    tries = 0
    # The longest lines say most exactly where the term stood.
    for shape in sorted(blanked, key=len, reverse=True):
        while removed and shape not in explained and (tries := tries + 1) <= _MOST_TRIES:
            candidates = _candidates(blanked[shape], "\n".join(["", *removed, ""]))
            term = next((one for one in candidates if not pattern_of(one).search(after)), None)
            if term is None or term in terms:
                break
            terms.append(term)
            removed = pattern_of(term).sub(PURGED, "\n".join(removed)).split("\n")
            explained.update(map(_alike, removed))
            removed = [line for line in removed if _alike(line) not in blanked]
    return terms


def _alike(line: str) -> str:
    """A blank in a file's name has no brackets, and may have a number."""
    return _ANY_BLANK.sub(PURGED, line)


def _candidates(line: str, removed: str) -> Iterable[str]:
    """For each of the line's first blanks, the shortest text that has the same on both sides."""
    pieces = line.split(PURGED)
    for number in range(1, min(len(pieces), 6)):
        start = "\n" + PURGED.join(pieces[:number])
        end = pieces[number] + ("\n" if number == len(pieces) - 1 else "")
        # A lone space between two blanks could as well be one inside the term.
        if not end.strip(" ") or end not in removed:
            continue
        starts = (found.end() for found in re.finditer(re.escape(start), removed))
        places = ((at, removed.find(end, at + 3, at + _LONGEST + len(end))) for at in starts)
        span = min((removed[at:stop] for at, stop in places if stop > 0), key=len, default=PURGED)
        if PURGED not in span and len(term := " ".join(re.split(_GAP, unquote(span))).strip()) >= 3:
            yield term
