from handover.base.text import count, one_line
from handover.chain.activity import ThreadStatus
from handover.cli.common import command
from handover.operations import status as operation
from handover.operations.status import Status
from handover.stories import unmerged
from handover.terminal import say, show_findings

_COMMITS_SHOWN = 10


def _show(status: Status) -> None:
    for head in status.about_heads:
        say(("Head", "bold"), f"  {one_line(head.title)}", "" if head.is_committed else " (not committed)")
        say("      ", (head.path, "dim"))
    if not status.heads:
        say("No handover yet. Write the first with: handover new")
    width = max((len(thread.key) for thread, _ in status.open + status.pending), default=0)
    for threads, heading in (
        (status.open, "Open"),
        (status.pending, "Pending: the next handover must list these"),
    ):
        if threads:
            say("\n", (heading, "bold"))
        for thread, _ in threads:
            say("  ", (thread.key.ljust(width), "cyan"), "  ", _flag(thread), one_line(thread.text))
    if status.unwritten:
        say(
            "\n",
            (count(status.unwritten, "unwritten change"), "bold"),
            ", kept only in this work tree until: handover new",
        )
    for remark in status.about_unwritten:
        say(f"  {one_line(remark, 200)}")
    if status.unmerged:
        say("\n", ("On idle branches", "bold"))
    for line in unmerged.remarks(status.unmerged):
        say("  ", line)
    if commits := status.commits:
        say(
            "\n", (f"{count(len(commits), 'commit')} since the {'head' if status.heads else 'start'}", "bold")
        )
        for commit in reversed(commits[-_COMMITS_SHOWN:]):
            say("  ", (commit.sha[:7], "yellow"), f" {one_line(commit.subject)}")
        if len(commits) > _COMMITS_SHOWN:
            say(f"  and {len(commits) - _COMMITS_SHOWN} earlier")
    if status.findings:
        say()
        show_findings(status.findings)


def _flag(thread: ThreadStatus) -> tuple[str, str]:
    marks = [f"overdue since {thread.items.due}" if mark == "overdue" else mark for mark in thread.marks]
    marks = [mark for mark in marks if not (thread.overdue and mark.startswith("due "))]
    style = "red" if thread.overdue else "yellow" if thread.stale else "dim"
    return f"[{', '.join(marks)}] " if marks else "", style


@command("status", _show)
def run() -> Status:
    """Show the head, the open and pending threads, and any faults.

    \b
    Examples:
      handover status
      handover status --json
    """
    return operation.status()
