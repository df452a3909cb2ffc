"""How a purged term is matched, and how it is read back from the change that took it out."""

import json
import re
import string
import unicodedata
from collections.abc import Iterable
from urllib.parse import quote, unquote

from handover.base.formatting import unescaped
from handover.chain.notes.log import PURGED

_GAP = r"(?:[\s~>_-]|\\[n~>_-])+"
# Text without spaces may be wrapped between any two letters, even where it is quoted or struck through.
_WRAP = r"(?:~*\r?\n[ \t>~]*)?"
_ESCAPABLE = frozenset(string.punctuation) - {'"', "\\"}
_ANY_BLANK = re.compile(r"\(purged\)|purged\d*")
_LONGEST = 4000
# Each try reads all the removed lines.
_MOST_TRIES = 200


def pattern_of(*terms: str) -> re.Pattern[str]:
    """In any letter case, across a line's end, and as a slug, a link, a field or a formatter spells it."""
    spellings = {
        spelling
        for typed in terms
        for term in (typed, unicodedata.normalize("NFC", typed), unicodedata.normalize("NFD", typed))
        for spelling in (
            term,
            json.dumps(term, ensure_ascii=False)[1:-1],
            json.dumps(term)[1:-1],
            term.replace(">", "\\u003e"),
            quote(term),
        )
    }
    longest_first = sorted(spellings, key=lambda one: (-len(one), one))
    return re.compile("|".join(_GAP.join(map(_word, one.split())) for one in longest_first), re.IGNORECASE)


def _word(word: str) -> str:
    pattern = ""
    for letter in word:
        if letter in _ESCAPABLE:
            # A formatter adds one backslash, which a claim's JSON doubles. It also swaps marks of emphasis.
            pattern += r"\\{0,2}" + ("[*_]" if letter in "*_" else re.escape(letter))
        else:
            pattern += _WRAP * bool(pattern and letter >= "\u2e80") + re.escape(letter)
    return pattern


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
        term = " ".join(re.split(_GAP, unescaped(unquote(span)))).strip()
        if PURGED not in span and len(term) >= 3:
            yield term
