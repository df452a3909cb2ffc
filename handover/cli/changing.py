"""`handover open`, `update` and `close`."""

import sys
from collections.abc import Callable
from typing import Any

import click

from handover.author.changes import checked_lessons
from handover.base.text import count, one_line
from handover.chain.threads import CLOSED, OPEN, PENDING
from handover.cli.common import command, key_completion
from handover.document.abridging import abridged, plain_lines_of
from handover.document.items import CLEARABLE, KINDS, ItemChange
from handover.document.lessons import LESSONS
from handover.operations import changing
from handover.operations.changing import Changed
from handover.system.terminal import say, show_findings, tell

_LIVE = key_completion(OPEN, PENDING)
_step_option = click.option("--next", "step", metavar="TEXT", help="Its next step, in place of any other.")
_stale_option = click.option("--stale", is_flag=True, help="Every stale thread, in place of KEY.")


def _lesson_options(function: Callable[..., Changed]) -> Callable[..., Changed]:
    for kind, help_text in reversed(LESSONS.items()):
        function = click.option(f"--{kind}", multiple=True, metavar="TEXT", help=help_text)(function)
    return function


def _keys_and_text(key: str | None, text: str | None, stale: bool) -> tuple[str | None, str | None]:
    """With `--stale` the only argument is the text."""
    if stale and text is not None:
        raise click.UsageError("--stale takes the place of KEY", click.get_current_context())
    if not stale and key is None:
        raise click.UsageError("Missing argument 'KEY'.", click.get_current_context())
    return (None, key) if stale else (key, text)


def _item_options(function: Callable[..., Changed]) -> Callable[..., Changed]:
    for name, kind in reversed(KINDS.items()):
        settings: dict[str, Any] = (
            {"metavar": kind.metavar, "multiple": kind.repeats} if kind.metavar else {"is_flag": True}
        )
        completion = _LIVE if kind.metavar == "KEY" else None
        function = click.option(f"--{name}", help=kind.help, shell_complete=completion, **settings)(function)
    return function


def _items(given: dict[str, Any], clear: tuple[str, ...] = ()) -> ItemChange:
    change = ItemChange(clear)
    for name in KINDS:
        if given[name] not in (None, False, ()):
            change = change.then(name, given[name])
    return change


def _show(result: Changed) -> None:
    for remark in result.remarks:
        tell(remark)
    show_findings(result.findings, to=sys.stderr)
    items = result.items.still_true(result.blocked_by)
    brackets = f" ({', '.join(items)})" if items else ""
    say((result.key, "cyan"), f" is {result.state}{brackets}: {abridged(plain_lines_of(result.text), 200)}")
    for lesson in result.lessons:
        say(one_line(lesson.told, 200))
    if others := result.keys[1:]:
        say("Also changed: ", (", ".join(others), "cyan"))
    if result.next:
        say(f"Next: {one_line(result.next, 200)}")
    say((f"{count(result.unwritten, 'unwritten change')}, for the next: handover new", "dim"))


@command("open", _show)
@click.argument("key", shell_complete=key_completion(PENDING, CLOSED))
@click.argument("text", required=False)
@_step_option
@_lesson_options
@_item_options
@click.option(
    "--reopen", is_flag=True, help="Bring back a closed thread, with its last text unless TEXT is given."
)
def open_thread(key: str, text: str | None, step: str | None, reopen: bool, **items: Any) -> Changed:
    """Start a thread. The next `handover new` writes it down.

    \b
    Examples:
      handover open flaky-ci 'Fails one run in ten.'
      handover open release-2 'Notes are drafted.' --due 2027-01-15 --after flaky-ci
      handover open docs -- '- A text that starts with a dash needs the two before it.'
    """
    if text is None and not reopen:
        raise click.UsageError("Missing argument 'TEXT'.", click.get_current_context())
    return changing.open_thread(key, text, _items(items), step, checked_lessons(items), reopen=reopen)


@command("update", _show)
@click.argument("key", required=False, shell_complete=_LIVE)
@click.argument("text", required=False)
@click.option("--append", multiple=True, metavar="TEXT", help="Add a line to its text.")
@_step_option
@_lesson_options
@_item_options
@click.option(
    "--clear",
    multiple=True,
    type=click.Choice(CLEARABLE),
    metavar="NAME",
    help="Remove that item, the next step, or those lessons.",
)
@_stale_option
def update(
    key: str | None,
    text: str | None,
    append: tuple[str, ...],
    step: str | None,
    clear: tuple[str, ...],
    stale: bool,
    **items: Any,
) -> Changed:
    """Change a thread's text or items. The next `handover new` writes it down.

    A new TEXT keeps the lessons. KEY may be several, with commas between them.

    \b
    Examples:
      handover update flaky-ci --append 'Only on the ARM runner.' --next 'Pin its image.'
      handover update flaky-ci --tried 'A longer timeout. It still hangs.' --verify 'make test-arm'
      handover update flaky-ci --owner kim --priority high --clear waiting
      handover update flaky-ci -- '- A text that starts with a dash needs the two before it.'
    """
    keys, text = _keys_and_text(key, text, stale)
    return changing.update(keys, text, append, _items(items, clear), step, checked_lessons(items))


@command("close", _show)
@click.argument("key", required=False, shell_complete=_LIVE)
@click.argument("why", required=False)
@click.option(
    "--into", metavar="OTHER", shell_complete=_LIVE, help="Fold it into that thread, which may be new."
)
@_lesson_options
@_stale_option
def close(
    key: str | None, why: str | None, into: str | None, stale: bool, **lessons: tuple[str, ...]
) -> Changed:
    """Close a thread, or fold it into another. The next `handover new` writes it down.

    A key never changes, so folding into a new key is also how to rename. KEY may be several, with commas
    between them.

    \b
    Examples:
      handover close flaky-ci 'Pinned the runner.'
      handover close --stale 'No longer planned.'
      handover close tokn-refresh --into token-refresh
    """
    return changing.close(*_keys_and_text(key, why, stale), into, checked_lessons(lessons))
