"""`handover open`, `update` and `close`."""

import sys
from collections.abc import Callable
from typing import Any

import click

from handover.base.text import count, one_line
from handover.chain.threads import CLOSED, OPEN, PENDING
from handover.cli.common import command, key_completion
from handover.document.abridging import abridged, lines_of
from handover.document.items import CLEARABLE, KINDS, ItemChange
from handover.operations import changing
from handover.operations.changing import Changed
from handover.system.terminal import say, show_findings, tell

_LIVE = key_completion(OPEN, PENDING)
_step_option = click.option("--next", "step", metavar="TEXT", help="Its next step, in place of any other.")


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
    say((result.key, "cyan"), f" is {result.state}{brackets}: {abridged(lines_of(result.text), 200)}")
    if result.next:
        say(f"Next: {one_line(result.next, 200)}")
    say((f"{count(result.unwritten, 'unwritten change')}, for the next: handover new", "dim"))


@command("open", _show)
@click.argument("key", shell_complete=key_completion(PENDING, CLOSED))
@click.argument("text", required=False)
@_step_option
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
    return changing.open_thread(key, text, _items(items), step, reopen=reopen)


@command("update", _show)
@click.argument("key", shell_complete=_LIVE)
@click.argument("text", required=False)
@click.option("--append", multiple=True, metavar="TEXT", help="Add a line to its text.")
@_step_option
@_item_options
@click.option(
    "--clear", multiple=True, type=click.Choice(CLEARABLE), help="Remove that item, or the next step."
)
def update(
    key: str,
    text: str | None,
    append: tuple[str, ...],
    step: str | None,
    clear: tuple[str, ...],
    **items: Any,
) -> Changed:
    """Change a thread's text or items. The next `handover new` writes it down.

    \b
    Examples:
      handover update flaky-ci --append 'Only on the ARM runner.' --next 'Pin its image.'
      handover update flaky-ci --owner kim --priority high --clear waiting
      handover update flaky-ci -- '- A text that starts with a dash needs the two before it.'
    """
    return changing.update(key, text, append, _items(items, clear), step)


@command("close", _show)
@click.argument("key", shell_complete=_LIVE)
@click.argument("why", required=False)
@click.option(
    "--into", metavar="OTHER", shell_complete=_LIVE, help="Fold it into that thread, which may be new."
)
def close(key: str, why: str | None, into: str | None) -> Changed:
    """Close a thread, or fold it into another. The next `handover new` writes it down.

    A key never changes, so folding into a new key is also how to rename.

    \b
    Examples:
      handover close flaky-ci 'Pinned the runner.'
      handover close tokn-refresh --into token-refresh
    """
    return changing.close(key, why, into)
