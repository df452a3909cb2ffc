"""The `handover note` commands that write one note."""

import sys
from collections.abc import Callable
from shlex import quote
from typing import Any

import click

from handover.agents.shared import sessions
from handover.base.config import CONFIG_FILE
from handover.base.errors import CannotJudge, Refused
from handover.base.findings import Finding
from handover.base.keys import SHAPE, as_key
from handover.base.text import is_date
from handover.cli.common import read_text
from handover.notes import editing
from handover.notes.journal import write_entry
from handover.notes.note import TEXT, TYPES, Change, as_text, today
from handover.notes.notebook import Notebook, turn_on
from handover.snapshot.reader import Reader
from handover.terminal import say

_slug = click.argument("name", metavar="SLUG")
_claim = click.argument("claim_id", metavar="[CLAIM]", required=False)
_CONTENT = [
    click.option("-m", "--description", metavar="DESCRIPTION", help="One line, for the index."),
    click.option("--text", help="The note's text."),
    click.option("--file", type=click.Path(allow_dash=True), metavar="FILE|-", help="The same, from a file."),
    click.option("--tag", "tags", multiple=True, help="Set its tags."),
    click.option(
        "--thread", "threads", multiple=True, metavar="KEY", help="Set the threads that it bears on."
    ),
    click.option("--expires", metavar="DATE", help="When it stops being true; none clears."),
    click.option("--source", help="Where it came from."),
    click.option("--pin/--unpin", default=None, help="Put it in every boot load, or stop."),
    click.option("--yes", is_flag=True, help="Don't ask before sharing what is private."),
]


def _content_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_CONTENT):
        function = option(function)
    return function


@click.command()
@click.option("--directory", metavar="PATH", help="The shared folder, which may exist; memory unless told.")
def init(directory: str | None) -> None:
    """Turn notes on.

    \b
    Examples:
      handover note init
      handover note init --directory .claude/memory
    """
    with Reader() as reader:
        changed = turn_on(reader, directory)
        book = Notebook(reader)
        with book.writing():
            book.done(book.shared, *["turn notes on"] * changed)
    say(f"notes are on, in {book.shared.shown('')}", f"; commit that and {CONFIG_FILE}" if changed else "")


@click.command()
@_slug
@click.option("--type", "kind", required=True, type=click.Choice(TYPES))
@click.option("--private/--shared", default=None, help="Which store. Only type user is private unless told.")
@_content_options
def add(name: str, kind: str, private: bool | None, yes: bool, **content: Any) -> None:
    """Write a new note.

    \b
    Example:
      handover note add port --type fact -m 'Staging listens on 8443' --tag infra
    """
    change = _change(content)
    if "description" not in change:
        raise click.UsageError("a note needs -m DESCRIPTION")
    if kind == "user" and private is False:
        _ask_before_sharing(name, yes)
    with Reader() as reader:
        book = Notebook(reader)
        with book.writing():
            say(
                editing.add(
                    book, name, kind, change, private=kind == "user" if private is None else private
                ).shown
            )


@click.command()
@_slug
@click.option("--shared", is_flag=True, help="Move a private note to the shared store.")
@_content_options
def update(name: str, shared: bool, yes: bool, **content: Any) -> None:
    """Change a note. A shared one keeps its old text, and a change to another's is only a claim.

    \b
    Example:
      handover note update port -m 'Staging listens on 9443'
    """
    change = _change(content)
    if not change and not shared:
        raise click.UsageError("give something to change")
    with Reader() as reader:
        book = Notebook(reader)
        if shared and book.find(name).store.is_private:
            _ask_before_sharing(name, yes)
        with book.writing():
            placed = book.find(name)
            claim = editing.update(book, placed, change) if change else None
            placed = editing.share(book, placed) if shared and placed.store.is_private else placed
    say(placed.shown)
    if claim:
        say(f"recorded as an unconfirmed claim. {placed.note.owner} can run:")
        say(f"  handover note confirm {quote(placed.note.slug)} {claim.id}")


@click.command()
@_slug
@_claim
@click.option("--force", is_flag=True, help="Although the note has changed since the claim.")
def confirm(name: str, claim_id: str | None, force: bool) -> None:
    """Accept a claim on your note.

    \b
    Example:
      handover note confirm port
    """
    _decide(name, claim_id, accept=True, force=force)


@click.command()
@_slug
@_claim
def reject(name: str, claim_id: str | None) -> None:
    """Turn down a claim on your note. It stays there, struck through.

    \b
    Example:
      handover note reject port
    """
    _decide(name, claim_id, accept=False, force=False)


@click.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--source", help="Who or what said it; the session or you, unless told.")
@click.option("--private", is_flag=True, help="In the private journal.")
def journal(words: tuple[str, ...], source: str | None, private: bool) -> None:
    """Add a time-stamped line to today's journal.

    \b
    Example:
      handover note journal 'The import stalls on files over 2 GB'
    """
    text = as_text(" ".join(words))
    if not text:
        raise click.UsageError("the entry is empty")
    with Reader() as reader:
        book = Notebook(reader)
        session = sessions.current(reader.repository.git_dir)
        source = as_text(source or (f"session {session}" if session else book.author[0]))
        with book.writing():
            store = book.made_private() if private else book.shared
            book.ready(store)
            say(store.shown(write_entry(store, text, source)))


def _decide(name: str, claim_id: str | None, *, accept: bool, force: bool) -> None:
    with Reader() as reader:
        book = Notebook(reader)
        with book.writing():
            claim = editing.decide(book, book.find(name), claim_id, confirm=accept, force=force)
    say(f"{'confirmed' if accept else 'rejected'} claim {claim.id} by {claim.by}")


def _ask_before_sharing(name: str, yes: bool) -> None:
    question = f"Share {quote(name)} with everyone who can read this repository?"
    if not (yes or (sys.stdin.isatty() and click.confirm(question, err=True))):
        again = " ".join(map(quote, ["handover", *sys.argv[1:], "--yes"]))
        raise Refused(
            Finding("private-note", f"`{name}` is private, and a commit would publish it for good", again)
        )


def _change(given: dict[str, Any]) -> Change:
    change: Change = {
        name: " ".join(as_text(given[name]).split())
        for name in ("description", "source")
        if given[name] is not None
    }
    if change.get("description") == "":
        raise click.UsageError("the description is empty")
    if given["text"] is not None and given["file"] is not None:
        raise click.UsageError("give only one of --text and --file")
    if given["text"] is not None:
        change[TEXT] = as_text(given["text"])
    if given["file"] is not None:
        change[TEXT] = as_text(read_text(given["file"]))
    for name in ("tags", "threads"):
        words = [
            word
            for value in given[name]
            for part in value.split(",")
            if (word := " ".join(as_text(part).split()))
        ]
        if given[name]:
            change[name] = [word.lower() for word in words] if name == "threads" else words
    for key in (key for key in change.get("threads") or () if not as_key(key)):
        raise CannotJudge(f"`{key}` is not a key: {SHAPE}", "handover threads")
    if (expires := given["expires"]) is not None:
        if expires != "none" and not is_date(expires):
            raise CannotJudge(f"`{expires}` is not a real date as YYYY-MM-DD", "write --expires 2027-01-31")
        change["expires"] = None if expires == "none" else expires
    if given["pin"] is not None:
        change["pinned"] = today() if given["pin"] else None
    return change
