import os

import click

from handover import disk, terminal
from handover.author import record
from handover.author.new import next_handover
from handover.base.errors import CannotJudge, Malformed
from handover.base.text import count, decode, one_line
from handover.cli.authoring import dry_run_option, report
from handover.cli.common import emit, findings_json, json_option
from handover.importer.earlier import Earlier
from handover.importer.plan import Plan, parts_of, plan
from handover.importer.source import Source
from handover.locks import locked
from handover.snapshot.reader import Reader


@click.command("import")
@click.argument("file", type=click.Path())
@click.option(
    "--section", "sections", multiple=True, metavar="HEADING", help="Take this section, and guess no others."
)
@dry_run_option
@json_option
def run(file: str, sections: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Turn a hand-kept Markdown file into a draft handover.

    Its open items become threads, and the rest is kept as prose. FILE is not changed, and importing it
    again adds only what is new.

    \b
    Examples:
      handover import HANDOFF.md --dry-run
      handover import HANDOFF.md
      handover import NOTES.md --section 'Ideas' --section 'Still open'
    """
    try:
        source = Source(decode(disk.read_file(file)))
    except Malformed as fault:
        raise fault.in_file(file) from None
    parts = parts_of(source, file, sections)
    with Reader() as reader, locked(reader.repository.top):
        planned = plan(source, file, parts, Earlier(reader))
        written = next_handover(reader, planned.changes) if planned.changes else None
        if written:
            written.remarks += planned.remarks
            _refuse_to_overwrite(file, os.path.join(reader.repository.top, written.path))
        if written and not dry_run:
            record.save(reader, written)
            record.restage(reader, written)
        if as_json:
            _emit(planned, written)
            return
        _show(planned)
        if written:
            report(reader, written, dry_run=dry_run, as_json=False)


def _refuse_to_overwrite(file: str, draft: str) -> None:
    if os.path.exists(draft) and os.path.samefile(file, draft):
        raise CannotJudge(f"{file} is the draft itself", "handover new --edit")


def _show(planned: Plan) -> None:
    for part, keys in planned.parts:
        found = f": {', '.join(keys) or 'no open item'}" if part.taken else ""
        terminal.note(f"{'taken' if part.taken else 'left '}  {one_line(part.heading, 70)}{found}")
    if planned.changes is None:
        terminal.note("nothing new to import, so nothing is written")
        return
    added = len(planned.changes.states)
    held = sum(len(keys) for _, keys in planned.parts) - added
    known = f", {held} imported before" if held else ""
    terminal.note(f"{count(added, 'new thread')}{known}; the rest is kept as prose")


def _emit(planned: Plan, written: record.Written | None) -> None:
    emit(
        ok=True,
        id=written and written.id,
        path=written and written.path,
        markdown=written and written.data.decode(errors="replace"),
        sections=[
            {"heading": part.heading, "line": part.line, "taken": part.taken, "keys": keys}
            for part, keys in planned.parts
        ],
        remarks=written.remarks if written else [],
        findings=findings_json(written.warnings if written else []),
    )
