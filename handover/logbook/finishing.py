"""Marking the records that nothing can bring back, so that no later command pays for them."""

from collections.abc import Callable

from handover.branches.clone import Branches
from handover.logbook.book import Logbook
from handover.logbook.live import Live
from handover.logbook.places import Places
from handover.logbook.records import ANSWERED, FINAL, Ended, HandoverRecord
from handover.snapshot.reader import Reader

# While the default branch is only here, a reset may still take its last commits back. So the newest records
# stay, and the rest are marked in batches.
KEPT = 30


def finish(
    reader: Reader, book: Logbook, branches: Branches, places: Places, spent: Callable[[], list[str]]
) -> None:
    """`spent` gives the orphans and lost trailers that the default branch has made obsolete."""
    live = book.live
    published = (
        [one.tip for one in branches.listed if one.name == branches.default != one.shown]
        if live.written
        else []
    )
    ids = [
        one.id
        for one in live.written.values()
        if one.id in places.committed_handovers and _is_in(reader, one, published)
    ]
    if len(live.written) + len(live.named) + len(places.orphaned) > 2 * KEPT:
        done = sorted(_done(reader, live, branches, places, spent()), key=live.position.__getitem__)
        ids += done[:-KEPT] if len(done) > 2 * KEPT else []
    paths = {live.written[name].path for name in ids if name in live.written and name not in live.only_in}
    ids += [name for name in live.only_in if name in live.written and live.written[name].path in paths]
    ids += [name for one in ids if one in places.committed_handovers for name in live.written[one].took]
    answered = tuple(name for one in ids if one in live.typed for name in live.typed[one].orphans)
    if ids:
        book.observe(
            [Ended(FINAL, tuple(dict.fromkeys(ids))), *([Ended(ANSWERED, answered)] if answered else [])]
        )


def _done(reader: Reader, live: Live, branches: Branches, places: Places, spent: list[str]) -> set[str]:
    done = {*spent, *places.dismissals, *places.replaced}
    unfinished = [
        one for one in live.typed.values() if one.id not in places.committed_changes and one.id not in done
    ]
    done.update(
        one.id
        for one in live.named.values()
        if not one.is_squashed and branches.in_default(one.sha) == one.sha
    )
    # Such a commit may be the work of a change that is still unwritten.
    needed = {(one.worktree, one.change.key) for one in unfinished}
    done.difference_update(one.id for one in live.named.values() if (one.worktree, one.key) in needed)
    unfinished_ids = {one.id for one in unfinished}
    for one in live.written.values():
        if one.id in places.committed_handovers:
            if _is_in(reader, one, branches.default_tips):
                done.add(one.id)
        elif unfinished_ids.isdisjoint(one.took) and places.was_deleted(one):
            done.add(one.id)
    return done


def _is_in(reader: Reader, written: HandoverRecord, tips: list[str]) -> bool:
    found = (reader.objects.get(f"{tip}:{written.path}") for tip in tips)
    return any(one and one.id not in written.older for one in found)
