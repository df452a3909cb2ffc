"""When each thread last advanced."""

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
    advanced = last_advanced(ledger)
    # Only a thread's last advance matters, and reading messages is slow.
    openings = {
        entry.key: (step.handover, entry)
        for step in ledger.handovers.recent_steps
        for kind, entry in step.changes
        if kind == OPENED
        and not entry.items
        and step.time == advanced[entry.key]
        and entry.key in ledger.open
    }
    listings = {
        (openings[key][0], key)
        for commit in ledger.snapshot.commits
        for key in commit.keys
        if key in openings
        and commit.sha != UNCOMMITTED
        and reads_alike(openings[key][1].text, commit.summary_for(key))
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
