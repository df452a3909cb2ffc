"""A pushed branch that vanishes may have been merged, which only a fetch of the default branch can tell."""

import os
import time
from collections.abc import Callable, Collection

from handover.branches.clone import Branches
from handover.logbook.book import Logbook
from handover.logbook.records import Pushed
from handover.system import disk, portable


def note_pushed(book: Logbook, names: Collection[str], name_now: Callable[[str], str]) -> None:
    """Only for the branches that some record is from, by the names that they had then."""
    book.observe([Pushed(old, time.time_ns()) for old in book.live.branches() if name_now(old) in names])


def awaiting_fetch(book: Logbook, branches: Branches) -> set[str]:
    """The pushed branches that are gone, and whose fate isn't known yet."""
    now = {old: branches.names_of(old)[-1] for old in book.live.branches() - {branches.default}}
    if not now:
        return set()
    on_a_remote = {one.name for one in branches.listed if not one.is_local}
    unnoted = {name for old, name in now.items() if old not in book.live.pushed}
    note_pushed(book, on_a_remote & unnoted, lambda old: now.get(old, old))
    listed = {one.name for one in branches.listed}
    gone = {old for old in book.live.pushed.keys() & now.keys() if now[old] not in listed}
    fetched = {
        old for old in gone if _was_fetched_without(book, branches.default, now[old], book.live.pushed[old])
    }
    book.observe([Pushed(old, None) for old in fetched])
    return {now[old] for old in gone - fetched}


def _was_fetched_without(book: Logbook, default: str, branch: str, since: int) -> bool:
    """Git lists in FETCH_HEAD the branches that the last fetch found."""
    for path in (os.path.join(tree.git_dir, "FETCH_HEAD") for tree in book.worktrees.values()):
        found = portable.decoded(disk.read_if_there(path) or b"")
        is_telling = f"\tbranch '{default}' of " in found and f"\tbranch '{branch}' of " not in found
        if is_telling and os.stat(path).st_mtime_ns >= since:
            return True
    return False
