"""`handover note list`, `show` and `history`."""

import sys

import click

from handover.base.text import one_line
from handover.cli.common import command
from handover.cli.note_command import all_option
from handover.operations.notes import reading as operation
from handover.operations.notes.reading import Listing, NoteHistory, ShownNote, WholeNote
from handover.system.terminal import say, show_findings, show_table


def _show_listing(listing: Listing) -> None:
    if listing.notes:
        show_table(["NOTE", "TYPE", "REV", "DESCRIPTION"], [_cells(note) for note in listing.notes])
    else:
        say("No such notes.")
    if any(note.private for note in listing.notes):
        say("Do not copy a note that is marked [private] into the repository.")
    show_findings(listing.findings, to=sys.stderr)


def _cells(note: ShownNote) -> list[tuple[str, str]]:
    marks = {"private": note.private, "pinned": note.pinned, "claimed": bool(note.claims)}
    marks |= {"expired": note.expired, "archived": note.archived, "merged": note.merged}
    flags = "".join(f"[{mark}] " for mark, holds in marks.items() if holds)
    return [
        (note.slug, "cyan"),
        (note.type, ""),
        (str(note.revision), ""),
        (flags + " ".join(note.description.split()), ""),
    ]


@command("list", _show_listing)
@click.option("--type", "kind", metavar="TYPE", help="Only those of this type.")
@click.option("--tag", help="Only those with this tag.")
@click.option("--thread", metavar="KEY", help="Only those that name this thread.")
@all_option
def list_notes(kind: str | None, tag: str | None, thread: str | None, everything: bool) -> Listing:
    """List the notes, shared and private.

    \b
    Example:
      handover note list --type decision
    """
    return operation.list_notes(kind=kind, tag=tag, thread=thread, everything=everything)


def _show_whole(whole: WholeNote) -> None:
    say(whole.markdown.rstrip("\n"))
    if whole.note.caution:  # last, so that the front matter still comes first
        say(f"\n<!-- This note is {whole.note.caution}. -->")


@command("show", _show_whole)
@click.argument("name", metavar="SLUG")
def show(name: str) -> WholeNote:
    """Print one note, with its earlier texts and open claims. Its name or path will do too.

    \b
    Example:
      handover note show port
    """
    return operation.show(name)


def _show_history(history: NoteHistory) -> None:
    say(f"{history.path} is at revision {history.revision}")
    for event in history.events:
        parts = (
            event.time and event.time[:16].replace("T", " "),
            event.who,
            event.summary,
            f"revision {event.revision}" if event.revision else None,
            event.commit and event.commit[:7],
        )
        say("  ".join(filter(None, parts)))
        for field, before, after in event.changes:
            values = [one_line(value, 60) or "(none)" for value in (before, after) if value is not None]
            say(f"    {field}", f": {' -> '.join(values)}" if values else "")


@command("history", _show_history)
@click.argument("name", metavar="SLUG")
def history(name: str) -> NoteHistory:
    """Tell who changed what in a note, from the log and git.

    \b
    Example:
      handover note history port
    """
    return operation.history(name)
