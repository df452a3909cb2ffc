"""`handover status`."""

from typing import NamedTuple

from handover.base.findings import Finding
from handover.base.results import CommitId, Inline, TextOnly
from handover.chain.commit import Commit
from handover.chain.threads import OPEN
from handover.chain.view import View
from handover.gate import verdict
from handover.logbook.orphans import Orphan
from handover.logbook.upcoming import Upcoming
from handover.snapshot.reader import open_project
from handover.stories.elsewhere import look_elsewhere
from handover.stories.elsewhere.idle import IdleThread, on_idle_branches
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
    unmerged: list[IdleThread]
    # What deleted branches and removed worktrees left.
    orphaned: list[Orphan]
    commits_since_head: int
    # How many threads have unwritten changes.
    unwritten: int
    findings: list[Finding]
    about_unwritten: TextOnly[list[str]]
    about_heads: TextOnly[list[Head]]
    commits: TextOnly[list[Commit]]


def status() -> Status:
    with open_project() as reader:
        upcoming = Upcoming(reader, stale_keys=True)
        view, elsewhere = upcoming.view, look_elsewhere(reader, upcoming, upcoming.view)
        handovers, commits = view.handovers, upcoming.commits_to_record
        if commits is None:
            commits = view.written.since_head
        threads = summaries(view, [*view.open, *view.pending], elsewhere)
        closed = [f"closes `{key}`: {e.text}" for key, e in view.unwritten.items() if not e.is_open]
        return Status(
            heads=view.heads,
            open=[_live(view, thread) for thread in threads if thread.state == OPEN],
            pending=[_live(view, thread) for thread in threads if thread.state != OPEN],
            elsewhere=elsewhere.only_there,
            unmerged=on_idle_branches(reader, elsewhere, view.known),
            orphaned=elsewhere.orphans,
            commits_since_head=len(commits),
            unwritten=len(view.unwritten_times),
            about_unwritten=[*closed, *view.unwritten_remarks],
            findings=[*verdict.judge(reader, view.written), *elsewhere.warnings],
            about_heads=[
                Head(
                    reader.repository.shown(handovers.paths[head]),
                    handovers[head].title,
                    not handovers.is_uncommitted(head),
                )
                for head in view.heads
            ],
            commits=commits,
        )


def _live(view: View, thread: Summary) -> LiveThread:
    pending = view.pending.get(thread.key)
    commits = [commit.sha for commit in pending.commits] if pending else None
    return LiveThread(thread, commits)
