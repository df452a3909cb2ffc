"""When each thread last advanced."""

from collections import defaultdict

from handover.base.formatting import reads_alike
from handover.chain.commit import UNCOMMITTED, Commit
from handover.chain.ledger import Ledger
from handover.chain.steps import OPENED
from handover.document.entry import Entry

DAY = 86400


def last_advanced(ledger: Ledger) -> dict[str, int]:
    """When a commit last named each key or a handover last changed its entry. Listing it is no advance."""
    advanced, named = dict(ledger.snapshot.checkpoint.advanced), defaultdict(list)
    for commit in ledger.snapshot.commits:
        for key in commit.keys:
            named[key].append(commit)
            if commit.time > advanced.get(key, -1) and commit.sha != UNCOMMITTED:
                advanced[key] = commit.time
    for step in ledger.handovers.recent_steps:
        for kind, entry in step.changes:
            if not (kind == OPENED and _only_lists(entry, named[entry.key])):
                advanced[entry.key] = max(step.time, advanced.get(entry.key, 0))
    return advanced


def _only_lists(entry: Entry, commits: list[Commit]) -> bool:
    """Whether it says what any `new` would say of a thread that these commits named."""
    summaries = (commit.summary_for(entry.key) for commit in commits if commit.sha != UNCOMMITTED)
    return not entry.items and any(reads_alike(entry.text, summary) for summary in summaries)
