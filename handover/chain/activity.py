"""When each thread last advanced."""

from handover.chain.commit import UNCOMMITTED
from handover.chain.ledger import Ledger

DAY = 86400


def last_advanced(ledger: Ledger) -> dict[str, int]:
    """When a commit last named each key or a handover last changed its entry. Carrying it is no advance."""
    advanced = dict(ledger.snapshot.checkpoint.advanced)
    for commit in ledger.snapshot.commits:
        for key in commit.keys:
            if commit.time > advanced.get(key, -1) and commit.sha != UNCOMMITTED:
                advanced[key] = commit.time
    for step in ledger.handovers.recent_steps:
        for _, entry in step.changes:
            advanced[entry.key] = max(step.time, advanced.get(entry.key, 0))
    return advanced
