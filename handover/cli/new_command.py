import click

from handover.author.changes import FIELDS, Requested
from handover.chain.threads import CLOSED, OPEN, PENDING
from handover.cli.authoring import commit_option, dry_run_option, show_result
from handover.cli.common import command, key_completion, read_input, read_text
from handover.operations import authoring

_LIVE = key_completion(OPEN, PENDING, suffix="=")
_CLOSED = key_completion(CLOSED, PENDING, suffix="=")
_FILE = click.Path(allow_dash=True)


@command("new", show_result)
@click.option(
    "-m",
    "--title",
    multiple=True,
    metavar="TITLE",
    help="Its title. Each further one is a paragraph of prose.",
)
@click.option(
    "--open", multiple=True, metavar="KEY=TEXT", shell_complete=_LIVE, help="Start or reword a thread."
)
@click.option("--close", multiple=True, metavar="KEY=WHY", shell_complete=_LIVE, help="Close a thread.")
@click.option(
    "--reopen", multiple=True, metavar="KEY=WHY", shell_complete=_CLOSED, help="Reopen a closed thread."
)
@click.option(
    "--due", multiple=True, metavar="KEY=DATE", shell_complete=_LIVE, help="Set a due date; none clears."
)
@click.option("--notes", multiple=True, type=_FILE, metavar="FILE|-", help="Add Markdown prose.")
@click.option("--changes", multiple=True, type=_FILE, metavar="FILE|-", help="The same changes, as JSON.")
@click.option("--from-todos", is_flag=True, help="Open the agent's unfinished todos as threads.")
@click.option("--edit", is_flag=True, help="Open it in git's editor, then check it.")
@click.option(
    "--discard",
    is_flag=True,
    help="Discard the unwritten changes and any draft. With no other option, write nothing.",
)
@commit_option
@dry_run_option
def run(
    title: tuple[str, ...],
    notes: tuple[str, ...],
    changes: tuple[str, ...],
    from_todos: bool,
    edit: bool,
    discard: bool,
    commit: bool,
    dry_run: bool,
    **verbs: tuple[str, ...],
) -> authoring.Authored:
    """Write the next handover.

    Every open thread is carried, every pending one is added, and the unwritten changes are applied, so
    doing nothing loses nothing. Until it is committed the handover is a draft, which a second run updates.

    \b
    Examples:
      handover new -m 'Token refresh half done' --commit
      handover new --open flaky-ci='Fails one run in ten.' --due flaky-ci=2027-01-15
      handover new --close flaky-ci='Pinned the runner.' --notes today.md
      echo '{"close": {"flaky-ci": "Fixed."}}' | handover new --changes -
    """
    if dry_run and (edit or commit or discard):
        raise click.UsageError("--dry-run writes nothing, so it can't go with --edit, --discard or --commit")
    if (*notes, *changes).count("-") > 1:
        raise click.UsageError("only one of --notes and --changes can read standard input")
    asked = Requested(title[0] if title else None, list(title[1:]))
    for path in changes:
        asked.add_json(*read_input(path))
    for verb, values in sorted(verbs.items(), key=lambda flag: FIELDS.index(flag[0])):
        for value in values:
            asked.add_flag(verb, value)
    asked.notes += map(read_text, notes)
    return authoring.new(
        asked,
        edit=edit,
        commit=commit,
        dry_run=dry_run,
        from_todos=from_todos,
        discard=discard,
    )
