"""The `handover note` commands that tidy the stores."""

import click

from handover.base.text import count
from handover.cli.common import command
from handover.cli.note_writing import show_path
from handover.operations.notes import upkeep as operation
from handover.operations.notes.upkeep import Archived, Indexed, Linted
from handover.operations.notes.writing import Saved
from handover.system.terminal import say, show_findings


@command("merge", show_path)
@click.argument("names", metavar="SLUG...", nargs=-1, required=True)
@click.option("--into", required=True, metavar="SLUG", help="The note that stays.")
def merge(names: tuple[str, ...], into: str) -> Saved:
    """Fold duplicates into one note, leaving pointers.

    \b
    Example:
      handover note merge staging-port --into port
    """
    return operation.merge(names, into)


def _show_archived(archived: Archived) -> None:
    for source, target in archived.moves:
        say(f"{source} -> {target}")
    if not archived.moves:
        say("nothing is old enough to archive")


@command("archive", _show_archived)
@click.argument("names", metavar="[SLUG]...", nargs=-1)
@click.option("--dry-run", is_flag=True, help="Say what would move, and move nothing.")
def archive(names: tuple[str, ...], dry_run: bool) -> Archived:
    """Move notes out of the way.

    With no SLUG, it archives those untouched for 90 days, and rolls up the journal.

    \b
    Example:
      handover note archive --dry-run
    """
    return operation.archive(names, dry_run=dry_run)


def _show_indexed(indexed: Indexed) -> None:
    for path in indexed.paths:
        say(path)
    show_findings(indexed.findings)


@command("index", _show_indexed)
def index() -> Indexed:
    """Rebuild MEMORY.md in each store, keeping your own lines.

    \b
    Example:
      handover note index
    """
    return operation.index()


def _show_linted(linted: Linted) -> None:
    show_findings(linted.findings)
    say(count(len(linted.findings), "finding") if linted.findings else "ok")


@command("lint", _show_linted)
def lint() -> Linted:
    """Report what needs attention in the notes. It never edits.

    \b
    Example:
      handover note lint
    """
    return operation.lint()
