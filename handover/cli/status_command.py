from handover.base.text import count, one_line
from handover.cli.common import command
from handover.cli.thread_lists import show_elsewhere, show_orphans, show_threads
from handover.operations import status as operation
from handover.operations.status import Status
from handover.stories.elsewhere import idle
from handover.stories.summary import Summary
from handover.system.terminal import say, show_findings

_COMMITS_SHOWN = 10
_TEXT_SHOWN = 100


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
        show_threads([thread for thread, _ in threads], width, _TEXT_SHOWN, _marks)
    idle_keys = {one.key for one in status.unmerged}
    show_elsewhere([one for one in status.elsewhere if one.key not in idle_keys], _TEXT_SHOWN)
    show_orphans(status.orphaned, _TEXT_SHOWN)
    if status.unwritten:
        say(
            "\n",
            (count(status.unwritten, "unwritten change"), "bold"),
            ", for the next: handover new",
        )
    for remark in status.about_unwritten:
        say(f"  {one_line(remark, 200)}")
    if status.unmerged:
        say("\n", ("On idle branches", "bold"))
    for line in idle.remarks(status.unmerged):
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


def _marks(thread: Summary) -> list[str]:
    marks = [f"overdue since {thread.items.due}" if mark == "overdue" else mark for mark in thread.marks]
    return [mark for mark in marks if not (thread.overdue and mark.startswith("due "))]


@command("status", _show)
def run() -> Status:
    """Show the head, what the next handover will add, and any faults.

    Use it before you hand over, or after a refusal. `next` picks work, and `threads` filters and looks back.

    \b
    Examples:
      handover status
      handover status --json
    """
    return operation.status()
