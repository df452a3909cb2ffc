import sys

import click

from handover.chain.threads import OPEN, PENDING
from handover.cli.common import all_projects_option, command, given, key_completion, match_option
from handover.cli.thread_lists import name_of, show_elsewhere, show_orphans, show_threads
from handover.operations.next import Next, next_in_all_projects, next_threads
from handover.stories.summary import Summary
from handover.system.terminal import say, show_findings

_TEXT_SHOWN = 200


def _show(result: Next) -> None:
    held = [one.thread for one in result.held]
    width = max((len(name_of(thread)) for thread in (*result.ready, *held)), default=0)
    if result.progress:
        say(f"{result.progress.done}/{result.progress.total} done of what `{given('goal')}` waits for\n")
    say(("Ready", "bold") if result.ready else _why_none(result))
    show_threads(result.ready, width, _TEXT_SHOWN, _marks)
    if held:
        say("\n", ("Held", "bold"))
    show_threads(held, width, _TEXT_SHOWN, _marks)
    show_elsewhere(result.elsewhere, _TEXT_SHOWN, given("limit"))
    show_orphans(result.orphaned, _TEXT_SHOWN, given("limit"))
    show_findings(result.findings, to=sys.stderr)
    if result.cut:
        say(f"\n--limit leaves out {result.cut} more.")


def _why_none(result: Next) -> str:
    if result.elsewhere or result.orphaned:
        return "Nothing is ready here."
    if result.held:
        return "Nothing is ready."
    if result.progress and not given("match"):
        if result.progress.done < result.progress.total:
            return "What it still waits for is in another project."
        return "It waits for nothing that is unfinished."
    return "No such thread is open." if given("match") else "No thread is open."


def _marks(thread: Summary) -> list[str]:
    return [thread.hold.detail, *thread.marks_beside_hold] if thread.hold else thread.marks


@command("next", _show)
@click.option("--owner", metavar="NAME", help="Hold back the threads that someone else owns.")
@click.option(
    "--for",
    "goal",
    metavar="KEY",
    shell_complete=key_completion(OPEN, PENDING),
    help="Only what that thread waits for, directly or not.",
)
@match_option
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Only the first N of each list.")
@all_projects_option
def run(
    owner: str | None, goal: str | None, match: str | None, limit: int | None, all_projects: bool
) -> Next:
    """List what is ready to work on, best first, and what is held.

    Use it to pick work. `status` checks where the chain stands, and `threads` filters and looks back.

    \b
    Examples:
      handover next
      handover next --owner kim --limit 3
      handover next --for release-2
    """
    if all_projects and goal:
        raise click.UsageError("--for names a thread of one project, so it can't go with --all-projects")
    if all_projects:
        return next_in_all_projects(owner, match=match, limit=limit)
    return next_threads(owner, goal=goal, match=match, limit=limit)
