"""A pushed branch that vanishes may have been merged, which only a fetch of the default branch can tell."""

import os
import time
from collections.abc import Iterable

from handover.branches.clone import Branches
from handover.logbook.book import Logbook
from handover.logbook.records import Pushed
from handover.system import disk, portable


def note_pushed(book: Logbook, names: Iterable[str]) -> None:
    """Only for the branches that some record is from."""
    book.observe([Pushed(name, time.time_ns()) for name in book.live.branches().intersection(names)])


def awaiting_fetch(book: Logbook, branches: Branches) -> set[str]:
    """The pushed branches that are gone, and whose fate isn't known yet."""
    ours = book.live.branches()
    listed = (
        [one for one in branches.listed if one.name in ours and one.name != branches.default] if ours else []
    )
    note_pushed(book, {one.name for one in listed if one.name != one.shown} - book.live.pushed.keys())
    gone = (book.live.pushed.keys() & ours) - {one.name for one in listed} - {branches.default}
    fetched = {name for name in gone if _was_fetched_without(book, branches.default, name)}
    book.observe([Pushed(name, None) for name in fetched])
    return gone - fetched


def _was_fetched_without(book: Logbook, default: str, branch: str) -> bool:
    """Git lists in FETCH_HEAD the branches that the last fetch found."""
    for path in (os.path.join(tree.git_dir, "FETCH_HEAD") for tree in book.worktrees.values()):
        found = portable.decoded(disk.read_if_there(path) or b"")
        is_telling = f"\tbranch '{default}' of " in found and f"\tbranch '{branch}' of " not in found
        if is_telling and os.stat(path).st_mtime_ns >= book.live.pushed[branch]:
            return True
    return False
