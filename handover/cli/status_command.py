import time

import click

from handover.base.text import count, one_line
from handover.chain.activity import ThreadStatus, thread_statuses
from handover.chain.ledger import OPEN, PENDING, Ledger
from handover.chain.rules import judge_chain
from handover.cli.common import emit, findings_json, json_option, present
from handover.snapshot.reader import Reader
from handover.terminal import say, show_findings

_COMMITS_SHOWN = 10


@click.command("status")
@json_option
def command(as_json: bool) -> None:
    """Show the head, the open and pending threads, and any faults.

    \b
    Examples:
      handover status
      handover status --json
    """
    with Reader() as reader:
        ledger = reader.current()
        threads = thread_statuses(ledger, time.time(), [*ledger.open, *ledger.pending])
        findings = judge_chain(ledger)
        if as_json:
            emit(
                heads=ledger.heads,
                open=[_open_json(thread) for thread in threads if thread.state == OPEN],
                pending=[
                    {"key": key, "text": pending.text, "commits": [commit.sha for commit in pending.commits]}
                    for key, pending in ledger.pending.items()
                ],
                commits_since_head=len(ledger.since_head),
                findings=findings_json(findings),
            )
            return
        _show(ledger, threads)
        if findings:
            say()
            show_findings(findings)


def _open_json(thread: ThreadStatus) -> dict[str, object]:
    return present(
        key=thread.key, text=thread.text, due=thread.due, overdue=thread.overdue, stale=thread.stale
    )


def _show(ledger: Ledger, threads: list[ThreadStatus]) -> None:
    for head in ledger.heads:
        draft = " (not committed)" if ledger.handovers.is_uncommitted(head) else ""
        say(("Head", "bold"), f"  {one_line(ledger.handovers[head].title)}{draft}")
        say("      ", (ledger.handovers.paths[head], "dim"))
    if not ledger.handovers.paths:
        say("No handover yet. Write the first with: handover new")
    width = max((len(thread.key) for thread in threads), default=0)
    for state, heading in ((OPEN, "Open"), (PENDING, "Pending: the next handover must list these")):
        listed = [thread for thread in threads if thread.state == state]
        if listed:
            say("\n", (heading, "bold"))
        for thread in listed:
            say("  ", (thread.key.ljust(width), "cyan"), "  ", _flag(thread), one_line(thread.text))
    if commits := ledger.since_head:
        say(
            "\n",
            (f"{count(len(commits), 'commit')} since{' the head' if ledger.heads else ' the start'}", "bold"),
        )
        for commit in reversed(commits[-_COMMITS_SHOWN:]):
            say("  ", (commit.sha[:7], "yellow"), f" {one_line(commit.subject)}")
        if len(commits) > _COMMITS_SHOWN:
            say(f"  and {len(commits) - _COMMITS_SHOWN} earlier")


def _flag(thread: ThreadStatus) -> tuple[str, str]:
    if thread.overdue:
        return f"[overdue since {thread.due}] ", "red"
    if thread.stale:
        return f"[stale for {count(thread.idle_days, 'day')}] ", "yellow"
    return f"[due {thread.due}] " if thread.due else "", "dim"
