"""The layout of a store of notes, and what its log accounts for. The gates need no more."""

import re
from collections.abc import Iterable

INDEX = "MEMORY.md"
LOG = "log.md"
ARCHIVE = "archive"
JOURNAL = "journal"
PURGED = "(purged)"

_MOVED = re.compile(r">: (?:archive|merge) (.+?) (?:to|into) (.+?\.md)")
_PURGE = re.compile(r">: purge .* (\d+) renamed")


def is_kept(path: str) -> bool:
    """Whether a path in a store is a note or a journal, which may not vanish."""
    return path.endswith(".md") and path != LOG and path.rpartition("/")[2] not in (INDEX, "README.md")


def log_lines(data: bytes) -> list[str]:
    return [line.rstrip() for line in data.decode("utf-8-sig", errors="replace").split("\n") if line.strip()]


def unaccounted(gone: Iterable[str], present: Iterable[str], new_lines: Iterable[str]) -> list[str]:
    """Those of the vanished files that no archive, merge or purge in these lines of the log explains."""
    lines, paths = list(new_lines), set(present)
    moves = {move[1]: move[2] for line in lines if (move := _MOVED.search(line))}
    renamed = sum(int(purge[1]) for line in lines if (purge := _PURGE.search(line)))
    lost = sorted(path for path in gone if moves.get(path) not in paths)
    return lost if len(lost) > renamed else []


def is_rewritten(missing: set[str], new_lines: set[str]) -> bool:
    """Order doesn't count, since a merge interleaves lines. A purge may blank out words in some."""
    purges = any(map(_PURGE.search, new_lines))
    return len(missing) > (sum(PURGED in line for line in new_lines) if purges else 0)
