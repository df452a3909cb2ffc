"""When each thread last advanced."""

from collections import defaultdict

from handover.base.formatting import reads_alike
from handover.chain.commit import UNCOMMITTED
from handover.chain.ledger import Ledger
from handover.chain.steps import OPENED

DAY = 86400


def last_advanced(ledger: Ledger) -> dict[str, int]:
    """When a commit last named each key or a handover last changed its entry. Carrying it is no advance."""
    return _latest(ledger, ledger.snapshot.checkpoint.advanced, set())


def idle_since(ledger: Ledger) -> dict[str, int]:
    """The same, without any entry that only lists what a commit named. No rule depends on it."""
    named = defaultdict(list)
    for commit in (commit for commit in ledger.snapshot.commits if commit.sha != UNCOMMITTED):
        for key in commit.keys:
            named[key].append(commit)
    listings = {
        (step.handover, entry.key)
        for step in ledger.handovers.recent_steps
        for kind, entry in step.changes
        if kind == OPENED
        and not entry.items
        and any(reads_alike(entry.text, commit.summary_for(entry.key)) for commit in named[entry.key])
    }
    checkpoint = ledger.snapshot.checkpoint
    return _latest(ledger, checkpoint.advanced | checkpoint.idle_since, listings)


def _latest(ledger: Ledger, before: dict[str, int], left_out: set[tuple[str, str]]) -> dict[str, int]:
    """`left_out` has entries, each as its handover and its key."""
    times = dict(before)
    for commit in ledger.snapshot.commits:
        for key in commit.keys:
            if commit.time > times.get(key, -1) and commit.sha != UNCOMMITTED:
                times[key] = commit.time
    for step in ledger.handovers.recent_steps:
        for _, entry in step.changes:
            if (step.handover, entry.key) not in left_out:
                times[entry.key] = max(step.time, times.get(entry.key, 0))
    return times
