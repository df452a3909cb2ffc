import click

from handover.author import record
from handover.author.changes import VERBS, Changes
from handover.author.new import next_handover
from handover.chain.ledger import CLOSED, OPEN, PENDING
from handover.cli.authoring import commit_option, dry_run_option, report
from handover.cli.common import json_option, key_completion, read_input, read_text
from handover.locks import locked
from handover.snapshot.reader import Reader

_LIVE = key_completion(OPEN, PENDING, suffix="=")
_CLOSED = key_completion(CLOSED, PENDING, suffix="=")
_FILE = click.Path(allow_dash=True)


@click.command("new")
@click.option("-m", "--title", metavar="TITLE", help="The handover's title.")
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
@click.option("--edit", is_flag=True, help="Open it in git's editor, then check it.")
@commit_option
@dry_run_option
@json_option
def run(
    title: str | None,
    notes: tuple[str, ...],
    changes: tuple[str, ...],
    edit: bool,
    commit: bool,
    dry_run: bool,
    as_json: bool,
    **verbs: tuple[str, ...],
) -> None:
    """Write the next handover.

    Every open thread is carried and every pending one is added, so doing nothing loses nothing. Until it
    is committed the handover is a draft, which a second run updates.

    \b
    Examples:
      handover new -m 'Token refresh half done' --commit
      handover new --open flaky-ci='Fails one run in ten.' --due flaky-ci=2027-01-15
      handover new --close flaky-ci='Pinned the runner.' --notes today.md
      echo '{"close": {"flaky-ci": "Fixed."}}' | handover new --changes -
    """
    if dry_run and (edit or commit):
        raise click.UsageError("--dry-run writes nothing, so it can't go with --edit or --commit")
    if (*notes, *changes).count("-") > 1:
        raise click.UsageError("only one of --notes and --changes can read standard input")
    asked = _gather(title, notes, changes, verbs)
    # The state is read only once the lock is held, so that two runs see each other's changes.
    with Reader() as reader, locked(reader.repository.top):
        if edit and (path := record.faulty_draft(reader)):
            record.open_editor(reader.repository, path)
            edit = False
        written = next_handover(reader, asked)
        if not dry_run:
            record.save(reader, written)
            if edit:
                record.edit(reader, written)
            (record.commit if commit else record.restage)(reader, written)
        report(reader, written, dry_run=dry_run, as_json=as_json)


def _gather(
    title: str | None, notes: tuple[str, ...], changes: tuple[str, ...], verbs: dict[str, tuple[str, ...]]
) -> Changes:
    asked = Changes(title)
    for path in changes:
        asked.add_json(*read_input(path))
    for verb in VERBS:
        for value in verbs[verb]:
            asked.add_flag(verb, value)
    asked.notes += map(read_text, notes)
    return asked
