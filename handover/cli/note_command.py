"""`handover note`: the group, and the commands that read."""

import sys

import click

from handover import terminal
from handover.base.findings import has_errors
from handover.base.text import count, one_line
from handover.cli.common import LazyGroup, emit, findings_json, json_option, present
from handover.notes.notebook import Notebook, Placed
from handover.snapshot.reader import Reader
from handover.terminal import say, show_table

_WRITERS = ("init", "add", "update", "confirm", "reject", "journal")
_KEEPERS = ("merge", "archive", "index", "purge")
_ELSEWHERE = {name: f"note_writing:{name}" for name in _WRITERS} | {
    name: f"note_upkeep:{name}" for name in _KEEPERS
}

_all_option = click.option("--all", "everything", is_flag=True, help="Archived and merged ones too.")


@click.group("note", cls=LazyGroup, places=_ELSEWHERE)
def run() -> None:
    """Keep preferences, decisions and facts as Markdown notes.

    \b
    Examples:
      handover note init
      handover note add port --type fact -m 'Staging listens on 8443'
      handover note search staging port
    """


@run.command("list")
@click.option("--type", "kind", metavar="TYPE", help="Only those of this type.")
@click.option("--tag", help="Only those with this tag.")
@click.option("--thread", metavar="KEY", help="Only those that name this thread.")
@_all_option
@json_option
def list_notes(
    kind: str | None, tag: str | None, thread: str | None, everything: bool, as_json: bool
) -> None:
    """List the notes, shared and private.

    \b
    Example:
      handover note list --type decision
    """
    with Reader() as reader:
        book = Notebook(reader)
    notes = [
        placed
        for placed in book.notes(everything=everything)
        if (kind is None or kind.lower() == placed.note.type)
        and (tag is None or tag.lower() in map(str.lower, placed.note.fields.items("tags")))
        and (thread is None or thread.lower() in placed.note.threads)
    ]
    if as_json:
        emit(notes=[as_value(placed) for placed in notes], findings=findings_json(book.faults))
        return
    show_table(["NOTE", "TYPE", "DESCRIPTION"], [_cells(placed) for placed in notes]) if notes else say(
        "No such notes."
    )
    terminal.show_findings(book.faults, to=sys.stderr)


@run.command()
@click.argument("name", metavar="SLUG")
@json_option
def show(name: str, as_json: bool) -> None:
    """Print one note, with its earlier texts and open claims. Its name or path will do too.

    \b
    Example:
      handover note show port
    """
    with Reader() as reader:
        placed = Notebook(reader).find(name, everything=True)
    markdown = placed.store.text_of(placed.note.path)
    emit(**as_value(placed), markdown=markdown) if as_json else say(markdown.rstrip("\n"))


@run.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", nargs=-1, required=True)
@_all_option
@click.option(
    "--limit", type=click.IntRange(1, 10**6), default=10, metavar="N", help="Show the best N; 10 unless told."
)
@json_option
def search(words: tuple[str, ...], everything: bool, limit: int, as_json: bool) -> None:
    """Search the notes, the journal and the handovers, best first. Any text is a valid query.

    \b
    Example:
      handover note search staging port
    """
    from handover.notes.search import search as ranked

    with Reader() as reader:
        hits, unread = ranked(Notebook(reader), " ".join(words), limit, everything=everything)
    for problem in unread:
        terminal.note(f"not searched: {problem}")
    if as_json:
        emit(results=[hit._asdict() for hit in hits])
        return
    for hit in hits:
        say(
            (hit.path, "cyan"),
            f"  {one_line(hit.title)}",
            hit.snippet and f"\n  {one_line(hit.snippet, 200)}",
        )
    if not hits:
        say("Nothing found.")


@run.command()
@json_option
def lint(as_json: bool) -> int:
    """Report what needs attention in the notes. It never edits.

    \b
    Example:
      handover note lint
    """
    from handover.notes.lint import lint as examine

    with Reader() as reader:
        findings = examine(Notebook(reader))
    if as_json:
        emit(ok=not has_errors(findings), findings=findings_json(findings))
    else:
        terminal.show_findings(findings)
        say(count(len(findings), "finding") if findings else "ok")
    return int(has_errors(findings))


def as_value(placed: Placed) -> dict[str, object]:
    note = placed.note
    return present(
        name=note.name,
        type=note.type,
        description=note.description,
        slug=note.slug,
        path=placed.shown,
        private=placed.store.is_private,
        pinned=note.is_pinned,
        tags=note.fields.items("tags"),
        threads=note.threads,
        owner=note.owner or None,
        source=note.fields.text("source") or None,
        **{name: note.date(name) for name in ("created", "updated", "expires")},
        text=note.text,
        claims=[
            {"id": claim.id, "by": claim.by, "on": claim.on, "text": claim.wording} for claim in note.claims
        ],
    )


def _cells(placed: Placed) -> list[tuple[str, str]]:
    note = placed.note
    marks = {"private": placed.store.is_private, "pinned": note.is_pinned, "claimed": bool(note.claims)}
    marks |= {"expired": note.is_expired, "archived": note.is_archived, "merged": bool(note.merged_into)}
    flags = "".join(f"[{mark}] " for mark, holds in marks.items() if holds)
    return [(note.slug, "cyan"), (note.type, ""), (flags + " ".join(note.description.split()), "")]
