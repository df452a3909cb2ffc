from itertools import compress

import click

from handover.base.text import count, one_line
from handover.cli.authoring import dry_run_option, show_written
from handover.cli.common import command, given
from handover.cli.ticking import can_ask, tick
from handover.operations.importing import Candidate, Imported, Section, import_file
from handover.terminal import note


def _show(result: Imported) -> None:
    for section in result.sections:
        if section.taken:
            note(f"taken  {one_line(section.heading, 70)}: {', '.join(section.keys) or 'no open item'}")
        elif _asks() or not section.unjudged:
            note(f"left   {one_line(section.heading, 70)}")
    if not _asks():
        for candidate in _singly_doubtful(result):
            note(f"doubt  {_described(candidate)}")
        for section in result.sections:
            if section.unjudged:
                note(f"doubt  {_summed_up(section)}")
    if result.file is None:
        note("nothing new to import, so nothing is written")
    else:
        held = sum(len(section.keys) for section in result.sections) - len(result.taken)
        known = f", {held} imported before" if held else ""
        note(f"{count(len(result.taken), 'new thread')}{known}; the rest is kept as prose")
    if result.doubtful and not _asks():
        ways = "tick on a terminal, name a --section, or edit the plan that --dry-run --json prints"
        note(f"{count(len(result.doubtful), 'doubtful item')} not taken: {ways}")
    show_written(result.file, result.remarks, result.findings)


def _singly_doubtful(result: Imported) -> list[Candidate]:
    grouped = {candidate for section in result.sections for candidate in section.unjudged}
    return [candidate for candidate in result.doubtful if candidate not in grouped]


def _lines(first: int, last: int) -> str:
    return f"line {first}" if first == last else f"lines {first}-{last}"


def _summed_up(section: Section) -> str:
    items = section.unjudged
    lines = _lines(items[0].line, items[-1].last_line)
    return f'{lines}: {count(len(items), "other item")} under "{one_line(section.heading, 60)}"'


def _described(candidate: Candidate) -> str:
    lines = _lines(candidate.line, candidate.last_line)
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
    listed = [*preview.taken, *_singly_doubtful(preview)]
    sections = [section for section in preview.sections if section.unjudged]
    note("Ticked items become threads. The others are kept as prose.")
    entries = [(_described(candidate), not candidate.reason) for candidate in listed]
    ticked = tick([*entries, *((_summed_up(section), False) for section in sections)])
    answers, wanted = ticked[: len(listed)], ticked[len(listed) :]
    if inner := [candidate for section in compress(sections, wanted) for candidate in section.unjudged]:
        note("These stand under the headings that you ticked. Untick any that are not open work.")
        listed += inner
        answers += tick([(_described(candidate._replace(reason="")), True) for candidate in inner])
    return {
        (candidate.line, candidate.text): answer for candidate, answer in zip(listed, answers, strict=True)
    }
