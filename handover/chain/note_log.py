"""The layout of a store of notes, and what its log accounts for. The gates need no more."""

import re
from collections.abc import Collection, Iterable

from handover.base.config import matches
from handover.base.text import decode

INDEX = "MEMORY.md"
LOG = "log.md"
ARCHIVE = "archive"
JOURNAL = "journal"
PURGED = "(purged)"

_FILED = r">: (?:archive|merge) (.+?) (?:to|into) (.+?\.md)"
_PURGE = ">: purge "
# As it stands in text, and in a file's name.
_BLANK = re.compile(r"\(?purged\d*\)?")
# A line starts with a bullet and its time.
_TIME = len("- 2026-01-31T17:30:00")


def is_kept(path: str) -> bool:
    """Whether a path in a store is a note or a journal, which may not vanish."""
    return path.endswith(".md") and path != LOG and path.rpartition("/")[2] not in (INDEX, "README.md")


def log_lines(data: bytes) -> set[str]:
    """Raises Malformed."""
    return {line.rstrip() for line in decode(data).split("\n") if line.strip()}


def filed_away(gone: Iterable[str], present: Collection[str], lines: Iterable[str]) -> set[str]:
    """Those of the vanished files that these lines say were archived or merged into one that is present."""
    acts = filter(None, map(re.compile(_FILED).search, lines))
    sources = {act[1] for act in acts if act[2] in present or any(_stands_for(act[2], p) for p in present)}
    blanked = list(filter(_BLANK.search, sources))
    return {path for path in gone if path in sources or any(_stands_for(source, path) for source in blanked)}


def renamed_by_purge(gone: Iterable[str], created: Iterable[str], lines: Iterable[str]) -> dict[str, str]:
    """If these lines have a purge: for each new file with a blanked name, the vanished one that it was."""
    heirs = list(filter(_BLANK.search, created)) if any(_PURGE in line for line in lines) else []
    renamed = {}
    for path in gone:
        if heir := next((name for name in heirs if _stands_for(name, path)), None):
            heirs.remove(heir)
            renamed[heir] = path
    return renamed


def not_blanked(missing: set[str], lines: set[str]) -> set[str]:
    """Those of a log's missing lines that no purge explains. Order never counts: merges change it."""
    by_time: dict[str, list[str]] = {}
    for line in filter(_BLANK.search, lines) if missing else ():
        by_time.setdefault("" if line.find("purged") <= _TIME else line[:_TIME], []).append(line)
    return {
        line
        for line in missing
        if not any(_stands_for(other, line) for time in (line[:_TIME], "") for other in by_time.get(time, ()))
    }


def _stands_for(blanked: str, original: str) -> bool:
    return "purged" in blanked and matches(_BLANK.sub("*", blanked), original)
