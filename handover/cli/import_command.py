import click

from handover.base.text import count, one_line
from handover.cli.authoring import dry_run_option, show_written
from handover.cli.common import command, given
from handover.cli.ticking import can_ask, tick
from handover.operations.importing import Candidate, Imported, import_file
from handover.terminal import note


def _show(result: Imported) -> None:
    for section in result.sections:
        found = f": {', '.join(section.keys) or 'no open item'}" if section.taken else ""
        note(f"{'taken' if section.taken else 'left '}  {one_line(section.heading, 70)}{found}")
    for candidate in result.doubtful if not _asks() else ():
        note(f"doubt  {_described(candidate)}")
    if result.file is None:
        note("nothing new to import, so nothing is written")
    else:
        held = sum(len(section.keys) for section in result.sections) - len(result.taken)
        known = f", {held} imported before" if held else ""
        note(f"{count(len(result.taken), 'new thread')}{known}; the rest is kept as prose")
    if result.doubtful and not _asks():
        ways = "tick on a terminal, or edit the plan that --dry-run --json prints"
        note(f"{count(len(result.doubtful), 'doubtful item')} not taken: {ways}")
    show_written(result.file, result.remarks, result.findings)


def _described(candidate: Candidate) -> str:
    first, last = candidate.line, candidate.last_line
    lines = f"line {first}" if first == last else f"lines {first}-{last}"
    return f"{lines}: {one_line(candidate.text, 60)}{candidate.reason and f' ({candidate.reason})'}"


def _asks() -> bool:
    return not (given("dry_run") or given("as_json")) and can_ask()


@command("import", _show)
@click.argument("file", type=click.Path())
@click.option(
    "--section", "sections", multiple=True, metavar="HEADING", help="Take this section, and guess no others."
)
@dry_run_option
def run(file: str, sections: tuple[str, ...], dry_run: bool) -> Imported:
    """Turn a hand-kept Markdown file into a draft handover.

    Its open items become threads, and the rest is kept as prose. Doubtful items are listed with their
    lines, and on a terminal you tick those to take. FILE is not changed, and importing it again adds only
    what is new.

    \b
    Examples:
      handover import HANDOFF.md --dry-run
      handover import HANDOFF.md
      handover import NOTES.md --section 'Ideas' --section 'Still open'
      handover import HANDOFF.md --dry-run --json > plan.json
      handover new --changes plan.json
    """
    ticks = _ask(import_file(file, sections, preview=True)) if _asks() else {}
    return import_file(file, sections, dry_run=dry_run, ticks=ticks)


def _ask(preview: Imported) -> dict[tuple[int, str], bool]:
    """Between two imports, so that no other writer waits for the answer."""
    if not preview.doubtful:
        return {}
    listed = [*preview.taken, *preview.doubtful]
    note("Ticked items become threads. The others are kept as prose.")
    answers = tick([(_described(candidate), not candidate.reason) for candidate in listed])
    return {
        (candidate.line, candidate.text): answer for candidate, answer in zip(listed, answers, strict=True)
    }
