"""A short key for an item."""

import hashlib
import re
from collections.abc import Container, Iterator
from itertools import count

from handover.base import keys
from handover.importer import vocabulary
from handover.importer.source import plain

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
_WORDS = 4
_LENGTH = 32


def fingerprint(text: str, repeat: int) -> str:
    """The same for an item however it is wrapped. `repeat` tells equal items of one file apart."""
    return hashlib.sha256(f"{repeat} {''.join(text.split())}".encode()).hexdigest()[:10]


def id_of(text: str) -> str | None:
    """An id further into the text is usually a reference to other work."""
    line = _subject(text)
    if found := ID.search(_LEAD_END.split(line)[0].partition(" (")[0]):
        return found[0].lower()
    bracketed = _BRACKETED_ID.search(line.partition(". ")[0])
    return bracketed[1].lower() if bracketed else None


def key_for(text: str, mark: str, used: Container[str]) -> str:
    return next(key for key in _candidates(text, mark) if key not in used and key != keys.NONE)


def _candidates(text: str, mark: str) -> Iterator[str]:
    line = _subject(text)
    lead = _words(_LEAD_END.split(line)[0].partition(" (")[0])
    words = (lead if len(lead) > 1 else _words(line))[:_WORDS]
    stem = keys.slug(" ".join(words), _LENGTH)
    if ticket := id_of(text):
        yield ticket
        stem = keys.slug(" ".join([ticket, *_words(ID.sub("", line))[:2]]), _LENGTH)
        yield stem
    elif re.search("[a-z]{2}", stem) and (len(words) > 1 or line.isascii()):
        yield stem
    # A hash of the text stays the same when items are reordered, as a counter would not.
    stem = f"{stem or 'item'}-{mark[:4]}"
    yield stem
    yield from (f"{stem}-{number}" for number in count(2))


def _subject(text: str) -> str:
    """The first paragraph, less an opening such as `TODO:`, which would name every item alike."""
    line = plain(text.partition("\n\n")[0])
    opening, *rest = _LEAD_END.split(line, maxsplit=1)
    is_empty = vocabulary.says_only_open(opening) or vocabulary.says_nothing(opening)
    return rest[0].strip() if rest and is_empty and not ID.search(opening) else line


def _words(text: str) -> list[str]:
    words = keys.slug(re.sub(r"(?<=\w)['\u2019](?=t\b)", "", text), 400).split("-")
    return list(dict.fromkeys(word for word in words if word and not _SMALL_WORDS.fullmatch(word)))
