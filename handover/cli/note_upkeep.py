"""The `handover note` commands that tidy the stores."""

import click

from handover.base.text import count, one_line
from handover.chain.note_log import INDEX
from handover.cli.common import emit, findings_json, json_option
from handover.notes import archiving, editing
from handover.notes import purge as purging
from handover.notes.notebook import Notebook, Placed
from handover.progress import progress
from handover.snapshot.reader import Reader
from handover.terminal import say, show_findings


@click.command()
@click.argument("names", metavar="SLUG...", nargs=-1, required=True)
@click.option("--into", required=True, metavar="SLUG", help="The note that stays.")
def merge(names: tuple[str, ...], into: str) -> None:
    """Fold duplicates into one note, leaving pointers.

    \b
    Example:
      handover note merge staging-port --into port
    """
    with Reader() as reader:
        book = Notebook(reader)
        with book.writing():
            editing.merge(book, _found(book, names), target := book.find(into))
    say(target.shown)


@click.command()
@click.argument("names", metavar="[SLUG]...", nargs=-1)
@click.option("--dry-run", is_flag=True, help="Say what would move, and move nothing.")
def archive(names: tuple[str, ...], dry_run: bool) -> None:
    """Archive these notes or, with none, those untouched for 90 days, and roll up the journal.

    \b
    Example:
      handover note archive --dry-run
    """
    with Reader() as reader:
        book = Notebook(reader)
        with book.writing():
            moves = archiving.archive(book, _found(book, names), dry_run=dry_run)
    for source, target in moves:
        say(f"{source} -> {target}")
    if not moves:
        say("nothing is old enough to archive")


@click.command()
def index() -> None:
    """Rebuild MEMORY.md in each store, keeping your own lines.

    \b
    Example:
      handover note index
    """
    with Reader() as reader:
        book = Notebook(reader)
        with book.writing():
            for store in (store for store in book.stores if not store.is_private or store.root.exists()):
                book.done(store)
                say(store.shown(INDEX))
    show_findings(book.faults)


@click.command()
@click.argument("text", metavar="TERM")
@click.option("--yes", is_flag=True, help="Really remove it.")
@json_option
def purge(text: str, yes: bool, as_json: bool) -> None:
    """List where a term stands in the notes or, with --yes, take it out.

    \b
    Example:
      handover note purge 'Jo Example' --yes
    """
    term = purging.Term(text)
    with Reader() as reader, progress("searching"):
        book = Notebook(reader)
        commits, handovers = purging.remains(book, term)
        sessions, others = _sessions_with(book, term), purging.out_of_reach(book, term)
        with book.writing():
            matches = purging.find(book, term)
            if yes:
                purging.purge(book, term)
    if as_json:
        remains = {"commits": commits, "handovers": handovers, "transcripts": sessions, "files": others}
        emit(
            purged=yes,
            matches=[m._asdict() for m in matches],
            remains=remains,
            findings=findings_json(book.faults),
        )
        return
    for match in [] if yes else matches:
        say((f"{match.path}:{match.line}", "cyan"), f": {one_line(match.text, 160)}")
    show_findings(book.faults)
    say(
        f"purged {count(len(matches), 'place')}"
        if yes
        else f"{count(len(matches), 'place')}. To purge them, add --yes"
    )
    say("A purge does not reach:")
    say(f"  git history, in every clone: {count(commits, 'commit')} with it in notes, handovers or messages")
    say(f"  handovers: {', '.join(handovers) or 'none has it'}")
    say(f"  transcripts, which `handover transcript rm ID` erases: {', '.join(sessions) or 'none has it'}")
    if others:
        say(f"  files that are no notes, or can't be read as such: {', '.join(others)}")


def _found(book: Notebook, names: tuple[str, ...]) -> list[Placed]:
    return list({placed.shown: placed for placed in map(book.find, names)}.values())


def _sessions_with(book: Notebook, term: purging.Term) -> list[str]:
    from handover.transcripts.archive import Archive
    from handover.transcripts.search import holds_anywhere

    return [
        saved.session.id
        for saved in Archive(book.repository).sessions()
        if holds_anywhere(saved, term.pattern)
    ]
