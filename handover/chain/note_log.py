"""The layout of a store of notes, and what its log accounts for. The gates need no more."""

import re
from collections.abc import Iterable

from handover.base.config import matches

INDEX = "MEMORY.md"
LOG = "log.md"
ARCHIVE = "archive"
JOURNAL = "journal"
PURGED = "(purged)"

_MOVED = re.compile(r">: (?:archive|merge) (.+?) (?:to|into) (.+?\.md)")
_PURGE = ">: purge "
# As it stands in text, and in a file's name.
_BLANK = re.compile(r"\(?purged\d*\)?")


def is_kept(path: str) -> bool:
    """Whether a path in a store is a note or a journal, which may not vanish."""
    return path.endswith(".md") and path != LOG and path.rpartition("/")[2] not in (INDEX, "README.md")


def log_lines(data: bytes) -> list[str]:
    return [line.rstrip() for line in data.decode("utf-8-sig", errors="replace").split("\n") if line.strip()]


def unaccounted(gone: Iterable[str], present: Iterable[str], new_lines: Iterable[str]) -> list[str]:
    """Those of the vanished files that no archive, merge or purge in these lines of the log explains."""
    lines, paths = list(new_lines), set(present)
    moves = filter(None, map(_MOVED.search, lines))
    moved = [
        move[1] for move in moves if move[2] in paths or any(_stands_for(move[2], path) for path in paths)
    ]
    # Each purge may have given each blanked name to one file.
    renamed = list(filter(_BLANK.search, paths)) * sum(_PURGE in line for line in lines)
    lost = []
    for path in sorted(set(gone).difference(moved)):
        if any(_stands_for(source, path) for source in moved):
            continue
        if heir := next((name for name in renamed if _stands_for(name, path)), None):
            renamed.remove(heir)
        else:
            lost.append(path)
    return lost


def not_blanked(missing: set[str], lines: set[str]) -> set[str]:
    """Those of a log's missing lines that no purge explains. Order never counts: merges change it."""
    blanked = [line for line in lines if "purged" in line] if missing else []
    return {line for line in missing if not any(_stands_for(other, line) for other in blanked)}


def _stands_for(blanked: str, original: str) -> bool:
    return "purged" in blanked and matches(_BLANK.sub("*", blanked), original)
