"""The `handover note` commands that write one note."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

from handover.base import shell
from handover.cli.common import command, read_text
from handover.notes.note import TYPES
from handover.operations.notes import writing as operation
from handover.operations.notes.writing import Content, Decided, NeedsConsent, Saved, Updated
from handover.system.progress import paused
from handover.system.terminal import say, show_findings, tell

_Result = TypeVar("_Result")

_slug = click.argument("name", metavar="SLUG")
_claim = click.argument("claim_id", metavar="[CLAIM]", required=False)
_CONTENT = [
    click.option(
        "-m",
        "--description",
        multiple=True,
        metavar="DESCRIPTION",
        help="A one-line summary. Each further one is a paragraph of text.",
    ),
    click.option("--text", multiple=True, help="The note's text, or a paragraph of it."),
    click.option("--file", type=click.Path(allow_dash=True), metavar="FILE|-", help="The same, from a file."),
    click.option("--tag", "tags", multiple=True, help="Set its tags."),
    click.option(
        "--thread", "threads", multiple=True, metavar="KEY", help="Set the threads that it bears on."
    ),
    click.option(
        "--path", "paths", multiple=True, metavar="GLOB", help="Set the files that it is about; none clears."
    ),
    click.option("--expires", metavar="DATE", help="When it stops being true; none clears."),
    click.option("--source", help="Where it came from."),
    click.option("--pin/--unpin", default=None, help="Put it in every boot load, or stop."),
    click.option("--yes", is_flag=True, help="Don't ask before sharing what is private."),
]


def _content_options(function: Callable[..., _Result]) -> Callable[..., _Result]:
    for option in reversed(_CONTENT):
        function = option(function)
    return function


def show_path(written: Saved) -> None:
    show_findings(written.findings, to=sys.stderr)
    say(written.path)


@command("add", show_path)
@_slug
@click.option("--type", "kind", default="fact", type=click.Choice(TYPES), help="By default, fact.")
@click.option("--private/--shared", default=None, help="By default, only a note of type user is private.")
@_content_options
def add(name: str, kind: str, private: bool | None, yes: bool, **given: Any) -> Saved:
    """Write a new note.

    \b
    Example:
      handover note add port -m 'Staging listens on 8443' --tag infra
    """
    content = _content(**given)
    return _asking(
        name, yes, lambda consent: operation.add(name, kind, content, private=private, consent=consent)
    )


def _show_updated(updated: Updated) -> None:
    for remark in updated.remarks:
        tell(remark)
    show_findings(updated.findings, to=sys.stderr)
    say(updated.path)
    if updated.claim:
        say(
            f"saved as a claim, which is a proposed change. The note's owner, {updated.owner}, can accept it:"
        )
        say(f"  {updated.how_to_confirm}")


@command("update", _show_updated)
@_slug
@click.option("--shared", is_flag=True, help="Move a private note to the shared store.")
@click.option("--expect", type=click.IntRange(1), metavar="N", help="Refuse unless it is at this revision.")
@_content_options
def update(name: str, shared: bool, expect: int | None, yes: bool, **given: Any) -> Updated:
    """Change a note. A shared one keeps its old text, and a change to another's is only a claim.

    \b
    Example:
      handover note update port -m 'Staging listens on 9443'
    """
    content = _content(**given)
    return _asking(
        name,
        yes,
        lambda consent: operation.update(name, content, shared=shared, consent=consent, expect=expect),
    )


def _show_decided(verb: str) -> Callable[[Decided], None]:
    return lambda decided: say(f"{verb} claim {decided.claim.id} by {decided.claim.by}")


@command("confirm", _show_decided("confirmed"))
@_slug
@_claim
@click.option("--force", is_flag=True, help="Accept it even if the note has changed since.")
def confirm(name: str, claim_id: str | None, force: bool) -> Decided:
    """Accept a claim on your note.

    \b
    Example:
      handover note confirm port
    """
    return operation.confirm(name, claim_id, force=force)


@command("reject", _show_decided("rejected"))
@_slug
@_claim
def reject(name: str, claim_id: str | None) -> Decided:
    """Turn down a claim on your note. It stays there, struck through.

    \b
    Example:
      handover note reject port
    """
    return operation.reject(name, claim_id)


@command("journal", show_path)
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--source", help="Who or what said it. By default, the session or you.")
@click.option("--private", is_flag=True, help="In the private journal.")
def journal(words: tuple[str, ...], source: str | None, private: bool) -> Saved:
    """Add a time-stamped line to today's journal.

    \b
    Example:
      handover note journal 'The import stalls on files over 2 GB'
    """
    return operation.journal(" ".join(words), source=source, private=private)


def _content(description: tuple[str, ...], text: tuple[str, ...], file: str | None, **fields: Any) -> Content:
    if text and file is not None:
        raise click.UsageError("give only one of --text and --file", click.get_current_context())
    whole = read_text(file) if file is not None else "\n\n".join(text) if text else None
    return Content(description[0] if description else None, whole, more=description[1:], **fields)


def _asking(name: str, yes: bool, write: Callable[[bool], _Result]) -> _Result:
    """`write` takes the user's consent to sharing, which is asked for only if it turns out to be needed."""
    try:
        return write(yes)
    except NeedsConsent as refusal:
        question = f"Share {shell.command(name)} with everyone who can read this repository?"
        with paused():
            consents = sys.stdin.isatty() and click.confirm(question, err=True)
        if consents:
            return write(True)
        words = sys.argv[1:]
        # After `--`, it would be taken for a name.
        place = words.index(str(click.get_current_context().info_name)) + 1 if "--" in words else len(words)
        refusal.findings[0].mend = shell.command("handover", *words[:place], "--yes", *words[place:])
        raise
