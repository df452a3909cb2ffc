from textwrap import indent

import click

from handover.base import shell
from handover.base.text import count, one_line
from handover.chain.threads import CLOSED, OPEN, PENDING
from handover.chain.timeline import COMMIT
from handover.cli.common import command, key_completion
from handover.document.abridging import abridged, plain_lines_of
from handover.operations.thread import ChangedFile, Thread, thread
from handover.stories.leftovers import Leftover
from handover.stories.telling import (
    StoryEvent,
    collapsed,
    day_of,
    item_changes,
    label_of,
    source_of,
    text_changes,
)
from handover.system.terminal import say

_FILES_SHOWN = 20
_MARGIN = " " * 22


def _show(result: Thread) -> None:
    thread = result.summary
    told = {"closing": f"closing at the next handover, as {(thread.closing or '')[:7]} asks"}
    told["unwritten"] = "with an unwritten change"
    facts = [thread.state, *(told.get(mark, mark) for mark in thread.marks), *thread.blocking]
    if result.place and not result.events:
        say((thread.key, "bold"), f" is only {result.place}")
    else:
        say(
            (thread.key, "bold"), f" is {', '.join(facts)}", f" (only {result.place})" if result.place else ""
        )
    if thread.about and not any("about" in event for event in result.events[-1:]):
        say(("Was: ", "bold"), abridged(plain_lines_of(thread.about), 400))
    for kind, text in thread.lessons:
        say((f"{kind.title()}: ", "bold"), text)
    if thread.next:
        say(("Next: ", "bold"), thread.next)
    for work in thread.elsewhere:
        say(("Elsewhere: ", "bold"), work.line(400))
    for orphan in result.orphaned:
        say(("Orphaned: ", "bold"), orphan.line(400))
    if result.events:
        say()
    for event in collapsed(result.events):
        _tell(event)
    _show_leftovers(result.logbook)
    _show_links(result)
    _show_files(result.files, result.commits_unread)


def _tell(event: StoryEvent) -> None:
    first, _, rest = text_changes(event).partition("\n")
    label = (f"{label_of(event):10}", "yellow" if event["kind"] == COMMIT else "cyan")
    source = source_of(event)
    say(f"{day_of(event['date'])}  ", label, first, (source and f"{first and '  '}({source})", "dim"))
    if more := rest or event.get("body"):
        say(indent(more, _MARGIN))
    if about := event.get("about"):
        say(indent(f"Was: {about}", _MARGIN))
    if changes := item_changes(event):
        say(f"{_MARGIN}[{', '.join(changes)}]")


def _show_leftovers(leftovers: list[Leftover]) -> None:
    if leftovers:
        say("\n", ("Typed in this clone, and in no handover here", "bold"))
    for kind, date, branch, text, items in leftovers:
        brackets = f"[{', '.join(items)}] " if items else ""
        first, _, rest = f"{brackets}{text}".rstrip().partition("\n")
        say(f"{day_of(date)}  ", (f"{kind:10}", "cyan"), first, (f"  (on {branch})" if branch else "", "dim"))
        if rest:
            say(indent(rest, _MARGIN))


def _show_links(result: Thread) -> None:
    for how, keys in (("Folded into", result.folded_into), ("Takes over from", result.folded_from)):
        for key in keys:
            say(f"\n{how} `{key}`: ", shell.command("handover", "thread", key))
    if result.notes:
        say("\n", (count(len(result.notes), "note"), "bold"))
    for path, description, caution in result.notes:
        say("  ", (path, "cyan"), f" ({caution})" if caution else "", f"  {one_line(description)}")


def _show_files(files: list[ChangedFile], unread: int) -> None:
    if files:
        say("\n", (f"{count(len(files), 'file')} changed", "bold"))
    for path, added, removed in files[:_FILES_SHOWN]:
        say((f"{f'+{added}':>7}", "green"), (f"{f'-{removed}':>7}", "red"), f"  {path}")
    if len(files) > _FILES_SHOWN:
        say(f"  and {len(files) - _FILES_SHOWN} more, which --json lists")
    if unread:
        say(f"\nFiles are left out for {count(unread, 'commit')} that can't be read in this clone.")


@command("thread", _show)
@click.argument("key", shell_complete=key_completion(OPEN, PENDING, CLOSED))
@click.option("--between", nargs=2, metavar="A B", help="Only what happened after handover A, up to B.")
def run(key: str, between: tuple[str, str] | None) -> Thread:
    """Tell one thread's story: its entries, commits, notes and files.

    \b
    Examples:
      handover thread flaky-ci
      handover thread flaky-ci --between 77c1 a3f9
    """
    return thread(key, between)
