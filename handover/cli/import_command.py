import click

from handover.base.text import count, one_line
from handover.cli.authoring import dry_run_option, show_written
from handover.cli.common import command
from handover.operations.importing import Imported, import_file
from handover.terminal import note


def _show(result: Imported) -> None:
    for section in result.sections:
        found = f": {', '.join(section.keys) or 'no open item'}" if section.taken else ""
        note(f"{'taken' if section.taken else 'left '}  {one_line(section.heading, 70)}{found}")
    if result.file is None:
        note("nothing new to import, so nothing is written")
        return
    held = sum(len(section.keys) for section in result.sections) - result.new_threads
    known = f", {held} imported before" if held else ""
    note(f"{count(result.new_threads, 'new thread')}{known}; the rest is kept as prose")
    show_written(result.file, result.remarks, result.findings)


@command("import", _show)
@click.argument("file", type=click.Path())
@click.option(
    "--section", "sections", multiple=True, metavar="HEADING", help="Take this section, and guess no others."
)
@dry_run_option
def run(file: str, sections: tuple[str, ...], dry_run: bool) -> Imported:
    """Turn a hand-kept Markdown file into a draft handover.

    Its open items become threads, and the rest is kept as prose. FILE is not changed, and importing it
    again adds only what is new.

    \b
    Examples:
      handover import HANDOFF.md --dry-run
      handover import HANDOFF.md
      handover import NOTES.md --section 'Ideas' --section 'Still open'
    """
    return import_file(file, sections, dry_run=dry_run)
