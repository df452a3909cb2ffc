"""A short key for an item."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import count

from handover.base import keys
from handover.importer.markup import plain

# Standards are written like tickets, but name no work.
ID = re.compile(
    r"(?<![A-Za-z0-9-])(?!(?:UTF|SHA|ISO|AES|RFC|GPT|TLS|HTTP)-)[A-Z][A-Z0-9]{0,9}-[0-9]{1,9}(?![0-9])"
)
_BRACKETED_ID = re.compile(rf"[(\[]({ID.pattern})[)\]]")
_LEAD_END = re.compile(r"[.:;?!](?:\s|$)|\s[-\u2013\u2014]+\s|[\u2014\u3002\uff1a\uff1b]")
_SMALL_WORDS = re.compile(
    r"a|an|the|and|or|but|of|to|in|on|at|for|from|by|with|as|is|are|was|were|be|been|it|its|this|that|these"
    r"|we|i|you|our|should|still|also|when|so|if|has|have|into|then|s"
)
# Openings such as `TODO:` and `Task 3.3` say nothing of the work.
_OPENING = re.compile(
    r"(?i)^\W*(?:(?:todo|next|w\.?i\.?p\.?)(?=[:\]])|(?:task|step|phase|item|issue|bug) #?\d[\d.]*+)\W+(?=\w)"
)
# Signs would be spelt by their names, and how Han characters sound depends on the language.
_UNSPELT = re.compile(r"[^\w\x00-\x7f\u0900-\u0e7f]|[\u3040-\u30ff\u3400-\u9fff]")
_WORDS = 4
_LENGTH = 32


def fingerprint(text: str, repeat: int) -> str:
    """The same for an item however it is wrapped. `repeat` tells equal items of one file apart."""
    return hashlib.sha256(f"{repeat} {''.join(text.split())}".encode()).hexdigest()[:10]


def id_of(text: str) -> str | None:
    """An id further into the text is usually a reference to other work."""
    line = _subject_of(text)
    if found := ID.search(_LEAD_END.split(line)[0].partition(" (")[0]):
        return found[0].lower()
    bracketed = _BRACKETED_ID.search(line.partition(". ")[0])
    return bracketed[1].lower() if bracketed else None


class Keys:
    def __init__(self, used: Iterable[str]) -> None:
        self._used = {*used, keys.NONE}
        # Equal items go on from where the last one stopped, so that a log of them takes linear time.
        self._left: dict[str, Iterator[str]] = {}

    def take(self, text: str, mark: str) -> str:
        key = next(
            key for key in self._left.setdefault(mark, _candidates(text, mark)) if key not in self._used
        )
        self._used.add(key)
        return key


def _candidates(text: str, mark: str) -> Iterator[str]:
    line = _subject_of(text)
    lead = _telling_words(_LEAD_END.split(line)[0].partition(" (")[0])
    words = (lead if len(lead) > 1 else _telling_words(line))[:_WORDS]
    stem = keys.slug(" ".join(words), _LENGTH)
    if ticket := id_of(text):
        yield ticket
        stem = keys.slug(" ".join([ticket, *_telling_words(ID.sub("", line))[:2]]), _LENGTH)
        yield stem
    elif re.search("[a-z]{2}", stem) and (len(words) > 1 or line.isascii()):
        yield stem
    # A hash of the text stays the same when items are reordered, as a counter would not.
    stem = f"{stem or 'item'}-{mark[:4]}"
    yield stem
    yield from (f"{stem}-{number}" for number in count(2))


def _subject_of(text: str) -> str:
    first_paragraph = re.split(r"\n\s*(?:\n|[-*+] )", text, maxsplit=1)[0]
    return _OPENING.sub("", plain(first_paragraph))


def _telling_words(text: str) -> list[str]:
    from anyascii import anyascii

    spelt = anyascii(
        _UNSPELT.sub(" ", re.sub(r"(?<=\w)['\u2019](?=t\b)", "", unicodedata.normalize("NFC", text)))
    )
    words = keys.slug(re.sub(r"(?<![a-zA-Z])'|'(?=s\b)", " ", spelt).replace("'", ""), 400).split("-")
    telling = [word for word in words if word and not _SMALL_WORDS.fullmatch(word)]
    return [word for at, word in enumerate(telling) if word.isdigit() or word not in telling[:at]]
