import click

from handover.base import shell
from handover.base.text import count, one_line
from handover.cli.common import command, given, match_option
from handover.document.abridging import abridged, lines_of
from handover.document.items import name_of
from handover.operations.threads import Row, Threads, threads
from handover.system.terminal import say, show_table

_HEADING = ["KEY", "STATE", "AGE", "IDLE", "CARRIED", "COMMITS", "DUE"]


def _show(result: Threads) -> None:
    if result.threads:
        show_table([*_HEADING, "WHERE" if given("branches") else "TEXT"], list(map(_cells, result.threads)))
    else:
        say("No such threads." if result.any_known or given("branches") else "No threads yet.")
    if result.closed_too:
        why = shell.command("handover", "why", *shell.operands(str(given("touching"))))
        say(f"{count(result.closed_too, 'closed thread')} changed it too: add --all. For lessons: {why}")


def _cells(row: Row) -> list[tuple[str, str]]:
    thread, counts = row.thread, row.counts
    state = (
        ("overdue", "red") if thread.overdue else ("stale", "yellow") if thread.stale else (thread.state, "")
    )
    state = ("closing", "green") if thread.closing else state
    numbers = (
        f"{counts.age_days}d",
        f"{thread.idle_days}d",
        counts.carried,
        counts.commits,
        thread.items.due or "-",
    )
    marks = [item for item in thread.items.still_true(thread.blocked_by) if name_of(item) != "due"]
    marks += [
        *(work.where for work in thread.elsewhere[:1]),
        *(["unwritten"] if thread.unwritten else []),
        *thread.surprises,
    ]
    step = f" Next: {one_line(thread.next, 60)}" if thread.next else ""
    brackets = f"[{', '.join(marks)}] " if marks else ""
    was = f" Was: {one_line(thread.about, 60)}" if thread.about else ""
    last = (
        ", ".join(row.places) if row.places else brackets + abridged(lines_of(thread.text), 60) + step + was
    )
    return [(thread.key, "cyan"), state, *((str(number), "") for number in numbers), (last, "")]


@command("threads", _show)
@click.option("--all", "everything", is_flag=True, help="Closed threads too.")
@click.option("--closed", is_flag=True, help="Only closed threads.")
@click.option("--stale", is_flag=True, help="Only those idle for longer than stale_after_days.")
@click.option("--overdue", is_flag=True, help="Only those past their due date.")
@click.option("--touching", type=click.Path(), metavar="PATH", help="Only those whose commits changed PATH.")
@click.option("--owner", metavar="NAME", help="Only those that NAME owns.")
@match_option
@click.option("--branches", is_flag=True, help="Those known only to unmerged branches and other worktrees.")
def run(
    everything: bool, touching: str | None, owner: str | None, match: str | None, branches: bool, **only: bool
) -> Threads:
    """List threads by age, owner or path, closed ones too.

    Use it to filter or look back. `next` picks work, and `status` checks where the chain stands.

    Overdue and stale threads come first. Several of --closed, --stale and --overdue show those that
    match any.

    \b
    Examples:
      handover threads --stale
      handover threads --all --touching src/auth
      handover threads --branches
    """
    if branches and touching is not None:
        raise click.UsageError("--touching looks at this branch, so it can't go with --branches")
    wanted = [name for name, asked in only.items() if asked]
    return threads(
        everything=everything, only=wanted, touching=touching, branches=branches, owner=owner, match=match
    )
