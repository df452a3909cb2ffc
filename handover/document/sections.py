"""Which headings start a thread section, and which were probably meant to."""

import re
from functools import lru_cache

from handover.base.keys import near_miss

OPEN = "open"
CLOSED = "closed"

_SECTION = re.compile(r"(?i)[*_]*(open|closed)\s+threads?(?:\s*\(\d+\))?[*_:.]*")
_HOLDS_THE_NAME = re.compile(r"(?i)\b(?:open|closed)[\s_-]+threads?\b")
_NAMES = (OPEN, CLOSED, "opened", "close", "thread", "threads", "openthreads", "closedthreads")
# Words that don't make a heading about something else.
_VAGUE = (
    r"(?:item|work|task|issue|topic|todo|key|entry|entrie|point|thing|loop|still|now|currently|recently)s?"
)


@lru_cache(maxsize=64)
def section_named(heading: str) -> str | None:
    match = _SECTION.fullmatch(heading.strip())
    return match[1].lower() if match else None


@lru_cache(maxsize=64)
def holds_a_sections_name(heading: str) -> bool:
    return bool(_HOLDS_THE_NAME.search(heading))


@lru_cache(maxsize=64)
def is_nearly_a_section(heading: str, *, has_marked_keys: bool) -> bool:
    """`- Database: slow` is common in prose, so keys that are not in code or bold need a closer heading."""
    import unicodedata

    seen = "".join(c for c in unicodedata.normalize("NFKC", heading[:200]) if unicodedata.category(c) != "Cf")
    words = re.findall(r"[^\W\d_]+", seen.lower())
    others = [word for word in words if word not in _NAMES and not _is_a_slip(word)]
    return len(others) < len(words) and (
        has_marked_keys or all(re.fullmatch(_VAGUE, word) for word in others)
    )


def _is_a_slip(word: str) -> bool:
    return bool(near_miss(word, (OPEN, CLOSED, "threads")))
