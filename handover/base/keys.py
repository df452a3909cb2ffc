"""Thread keys: their shape, and near misses."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

NONE = "none"
MAX_LENGTH = 48
PATTERN = "[a-z0-9]+([._-][a-z0-9]+)*"
SHAPE = "a key is letters and digits, joined by single . _ or -, at most 48 characters"

_KEY = re.compile(PATTERN, re.IGNORECASE | re.ASCII)
_WITHOUT_SEPARATORS = str.maketrans("", "", "._-")
_WITHOUT_DIGITS = str.maketrans("", "", "0123456789")


def as_key(text: str) -> str | None:
    """The key as it is written, or None if `text` has not a key's shape. `none` has the shape."""
    return text.lower() if len(text) <= MAX_LENGTH and _KEY.fullmatch(text) else None


def as_wait(text: str) -> str | None:
    """Like `as_key`, for what a thread may wait for: a key, or PROJECT:KEY."""
    return text.lower() if all(map(as_key, text.split(":", 1))) else None


def is_in_another_project(wait: str) -> bool:
    return ":" in wait


def is_matched(key: str, glob: str | None) -> bool:
    from fnmatch import fnmatchcase

    return glob is None or fnmatchcase(key, glob.lower())


def slug(text: str, limit: int = MAX_LENGTH) -> str:
    """The longest run of the text's first words that is a key. Empty if it has no Latin letter or digit."""
    import unicodedata

    letters = "".join(c for c in unicodedata.normalize("NFKD", text[:400]) if not unicodedata.combining(c))
    joined = "-".join(re.findall(r"[a-z0-9]+", letters.lower()))
    if len(joined) <= limit:
        return joined
    return joined[: limit + 1].rpartition("-")[0] or joined[:limit]


def near_miss(key: str, known: Iterable[str]) -> str | None:
    """A known key that `key` is probably a slip for. Keys that differ only in numbers are a series."""
    bare = key.translate(_WITHOUT_SEPARATORS)
    series = key.translate(_WITHOUT_DIGITS)
    for other in known:
        if abs(len(other) - len(key)) > 2 or (other[0] != key[0] and other[-1] != key[-1]):
            continue
        if other.translate(_WITHOUT_DIGITS) == series:
            continue
        if other.translate(_WITHOUT_SEPARATORS) == bare or (len(key) > 3 and _one_slip_apart(key, other)):
            return other
    return None


def _one_slip_apart(a: str, b: str) -> bool:
    same = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
    a, b = a[same:], b[same:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])


def nearest(word: str, known: Iterable[str]) -> str | None:
    from difflib import get_close_matches

    names = sorted(known)
    close = get_close_matches(word[:200], names, n=1) or [name for name in names if word and word in name]
    return close[0] if close else None


def did_you_mean(word: str, known: Iterable[str]) -> str:
    match = nearest(word, known)
    return f"; did you mean `{match}`?" if match else ""
