"""Unfinished todos, as threads of the next handover."""

from collections.abc import Iterable
from itertools import chain, count

from handover.base import keys

_KEY_LENGTH = 32
_FILLERS = ("a", "an", "the")


def key_for(text: str, taken: Iterable[str]) -> str:
    """The text's first words, such as `mend-lexer`, and a number if that key has ever been used."""
    words = " ".join(word for word in text.split() if word.lower() not in _FILLERS)
    stem, used = keys.slug(words, _KEY_LENGTH) or "todo", {*taken, keys.NONE}
    return next(key for key in chain([stem], (f"{stem}-{n}" for n in count(2))) if key not in used)
