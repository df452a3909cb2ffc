from textwrap import indent

import click

from handover.base.text import count
from handover.chain.ledger import CLOSED, OPEN, PENDING
from handover.cli.common import emit, json_option, key_completion
from handover.git.line_counts import lines_changed
from handover.operations.lookup import find_handover, find_key
from handover.snapshot.reader import Reader
from handover.stories import selection
from handover.stories.gather import gather
from handover.stories.telling import Event, day_of, folded, label_of, source_of
from handover.terminal import say

_FILES_SHOWN = 20
_MARGIN = " " * 22


@click.command("thread")
@click.argument("key", shell_complete=key_completion(OPEN, PENDING, CLOSED))
@click.option("--between", nargs=2, metavar="A B", help="Only what happened after handover A, up to B.")
@json_option
def run(key: str, between: tuple[str, str] | None, as_json: bool) -> None:
    """Tell one thread's story: its entries, its commits, and the files that it changed.

    \b
    Examples:
      handover thread flaky-ci
      handover thread flaky-ci --between 77c1 a3f9
    """
    with Reader() as reader:
        ledger = reader.current()
        key = find_key(ledger, key)
        # Not by way of the graph: importing networkx would take longer than all the rest.
        events = gather(reader, ledger, [key])[0].events
        if between:
            events = selection.between(
                reader, ledger, events, *(find_handover(ledger, part) for part in between)
            )
        totals, unread = lines_changed(
            reader.repository, (e["commit"] for e in events if "handover" not in e)
        )
    files = [(path, *lines) for path, lines in totals.items() if not ledger.config.is_handover(path)]
    files.sort(key=lambda file: (-file[1] - file[2], file[0]))
    if as_json:
        listed = [{"path": path, "added": added, "removed": removed} for path, added, removed in files]
        emit(key=key, state=ledger.state(key), events=events, files=listed, commits_unread=unread)
        return
    due = f", due {ledger.open[key].due}" if key in ledger.open and ledger.open[key].due else ""
    say((key, "bold"), f" is {ledger.state(key)}{due}\n")
    for event in folded(events):
        _tell(event)
    _show_files(files, unread)


def _tell(event: Event) -> None:
    first, _, rest = event["text"].strip().partition("\n")
    label = (f"{label_of(event):10}", "cyan" if "handover" in event else "yellow")
    source = source_of(event)
    say(f"{day_of(event)}  ", label, first, (source and f"  ({source})", "dim"))
    if more := rest or event.get("body"):
        say(indent(more, _MARGIN))


def _show_files(files: list[tuple[str, int, int]], unread: int) -> None:
    if files:
        say("\n", (f"{count(len(files), 'file')} changed", "bold"))
    for path, added, removed in files[:_FILES_SHOWN]:
        say((f"{f'+{added}':>7}", "green"), (f"{f'-{removed}':>7}", "red"), f"  {path}")
    if len(files) > _FILES_SHOWN:
        say(f"  and {len(files) - _FILES_SHOWN} more, which --json lists")
    if unread:
        say(f"\nFiles are left out for {count(unread, 'commit')} whose objects libgit2 can't read here.")
