"""`handover status`."""

from typing import NamedTuple

from handover.base.findings import Finding
from handover.base.results import CommitId, Inline, TextOnly
from handover.chain.commit import Commit
from handover.chain.ledger import OPEN, Ledger
from handover.gate import verdict
from handover.snapshot.reader import Reader
from handover.stories.elsewhere import survey
from handover.stories.elsewhere.idle import Unmerged, on_idle_branches
from handover.stories.elsewhere.work import KeyedWork
from handover.stories.summary import Summary, summaries


class Head(NamedTuple):
    path: str
    title: str
    is_committed: bool


class LiveThread(NamedTuple):
    thread: Inline[Summary]
    # For a pending thread, the commits that no handover covers.
    commits: list[CommitId] | None


class Status(NamedTuple):
    heads: list[str]
    open: list[LiveThread]
    pending: list[LiveThread]
    # The work on threads that are unknown or closed here.
    elsewhere: list[KeyedWork]
    unmerged: list[Unmerged]
    commits_since_head: int
    # How many threads have unwritten changes.
    unwritten: int
    findings: list[Finding]
    about_unwritten: TextOnly[list[str]]
    about_heads: TextOnly[list[Head]]
    commits: TextOnly[list[Commit]]


def status() -> Status:
    with Reader() as reader:
        ledger, elsewhere = survey(reader, stale_too=True)
        handovers = ledger.handovers
        threads = summaries(ledger, [*ledger.open, *ledger.pending], elsewhere)
        closed = [f"closes `{key}`: {e.text}" for key, e in ledger.unwritten.items() if not e.is_open]
        return Status(
            heads=ledger.heads,
            open=[_live(ledger, thread) for thread in threads if thread.state == OPEN],
            pending=[_live(ledger, thread) for thread in threads if thread.state != OPEN],
            elsewhere=elsewhere.only_there,
            unmerged=on_idle_branches(reader, elsewhere, ledger.known),
            commits_since_head=len(ledger.since_head),
            unwritten=len(ledger.unwritten_times),
            about_unwritten=[*closed, *ledger.unwritten_remarks],
            findings=verdict.judge(reader, ledger),
            about_heads=[
                Head(handovers.paths[head], handovers[head].title, not handovers.is_uncommitted(head))
                for head in ledger.heads
            ],
            commits=ledger.since_head,
        )


def _live(ledger: Ledger, thread: Summary) -> LiveThread:
    pending = ledger.pending.get(thread.key)
    commits = [commit.sha for commit in pending.commits] if pending else None
    return LiveThread(thread, commits)
