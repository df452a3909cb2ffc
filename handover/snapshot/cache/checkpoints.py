"""Boiling history down to what can still change a verdict, and telling when that is no longer enough."""

from dataclasses import replace
from functools import partial

from handover.base.config import handover_id
from handover.chain.checkpoint import Checkpoint
from handover.chain.commit import Commit
from handover.chain.ledger import Ledger
from handover.chain.reverts import may_revert
from handover.chain.state import Snapshot
from handover.message.reading import Message


def checkpoint_of(ledger: Ledger) -> Checkpoint | None:
    """For the ledger of one commit. None while it has a fault that only the whole history explains."""
    from handover.chain.activity import idle_since, last_advanced
    from handover.chain.missed_edits import late_edits, reworded_ids

    handovers = ledger.handovers
    if not handovers.is_sound or handovers.deleted or ledger.erased or late_edits(ledger):
        return None
    snapshot = ledger.snapshot
    tip, advanced = snapshot.commits[-1], last_advanced(ledger)
    return Checkpoint(
        tip=tip.sha,
        rank=tip.rank,
        commits=_unfinished(ledger),
        files=snapshot.files,
        paths=handovers.paths,
        heads=handovers.heads,
        follows=partial(dict, handovers.chain.follows),
        retired=snapshot.checkpoint.retired.union(
            ledger.ancestry.versions.keys() - handovers.paths.keys(), reworded_ids(ledger)
        ),
        irregular=handovers.irregular,
        latest_open=handovers.latest_open,
        closings=handovers.closings,
        folds=handovers.folds,
        advanced=advanced,
        idle_since={key: time for key, time in idle_since(ledger).items() if time != advanced[key]},
        ranks=partial(ranks_of, ledger),
        timeline=partial(timeline_of, ledger),
        note_steps=ledger.note_steps,
        requests=ledger.committed_requests,
        libraries=snapshot.checkpoint.libraries.union(one.library for one in snapshot.commits if one.library),
    )


def ranks_of(ledger: Ledger) -> bytes:
    from handover.chain.ranks import Ranks

    return Ranks(ledger.snapshot.checkpoint.ranks()).frozen_with(ledger.snapshot.commits)


def timeline_of(ledger: Ledger) -> bytes:
    from handover.chain.timeline import Timeline

    return Timeline.of(ledger).frozen()


def _unfinished(ledger: Ledger) -> list[Commit]:
    """Those that wait for a handover or added a head, and all their descendants, to keep ancestry whole."""
    from bisect import bisect_left

    from handover.chain.lapses import causes_of, untold_lapses

    commits, uncovered = (
        ledger.snapshot.commits,
        [*ledger.uncovered.values(), *ledger.unanswered_reverts.values()],
    )
    waiting = [commit for some in (ledger.since_head, *uncovered) for commit in some]
    asking = {
        sha for one in (ledger.closing | untold_lapses(ledger)).values() for sha in causes_of(ledger, one)
    }
    waiting += [commit for commit in commits if commit.sha in asking] if asking else []
    waiting += [adder for head in ledger.heads for adder in ledger.ancestry.adders(head)]
    if not waiting:
        return []
    live = {commit.sha for commit in waiting}
    oldest = bisect_left(commits, min(commit.rank for commit in waiting), key=lambda commit: commit.rank)
    adds: dict[str, list[tuple[str, str]]] = {}
    for name, adder in ledger.added:
        path = ledger.handovers.paths[name]
        adds.setdefault(adder.sha, []).append((path, ledger.snapshot.files[path]))
    kept = []
    for commit in commits[oldest:]:
        if commit.sha in live or not live.isdisjoint(commit.parents):
            live.add(commit.sha)
            kept.append(
                replace(
                    commit,
                    message=commit.message if may_revert(commit) else Message(commit.message).abridged(),
                    changed_handovers=tuple(adds.get(commit.sha, ())),
                    note_changes=None,
                    is_checkpointed=True,
                )
            )
    return kept


def still_holds(snapshot: Snapshot) -> bool:
    return _handovers_hold(snapshot) and not snapshot.requests().need_the_whole_history


def _handovers_hold(snapshot: Snapshot) -> bool:
    """Whether none of the checkpoint's handovers has since been changed, removed or added again."""
    files, ids, retired = snapshot.checkpoint.files, snapshot.checkpoint.paths, snapshot.checkpoint.retired
    if not files and not retired:
        return True
    if not files.items() <= snapshot.files.items():
        return False
    changed = [
        item for commit in snapshot.commits if not commit.is_checkpointed for item in commit.changed_handovers
    ]
    changed += [(path, snapshot.files[path]) for path in snapshot.files.keys() - files.keys()]
    if any(handover_id(path) in ids or handover_id(path) in retired for path, _ in changed):
        return False
    if not retired:
        return True
    snapshot.documents.prefetch(blob for _, blob in changed)
    return all(retired.isdisjoint(snapshot.documents[blob].front.follows) for _, blob in changed)
