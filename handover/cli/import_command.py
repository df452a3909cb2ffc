import sys
from itertools import compress

import click

from handover.base.text import count, one_line
from handover.cli.authoring import dry_run_option, show_written
from handover.cli.common import command, given, read_input
from handover.cli.ticking import can_ask, tick
from handover.operations.importing import Candidate, Imported, Section, import_file
from handover.system.terminal import tell


def _show(result: Imported) -> None:
    _show_plan(result) if given("plan") else _show_guess(result)
    if result.file is None:
        tell("nothing new to import, so no handover is written")
    else:
        keys = {key for section in result.sections for key in section.keys}
        known = f", {before} imported before" if (before := len(keys) - len(result.taken)) > 0 else ""
        tell(f"{count(len(result.taken), 'new thread')}{known}; the rest is kept as prose")
    show_written(result.file, result.remarks, result.findings)
    if not given("plan") and (result.file or result.doubtful):
        sys.stdout.flush()
        request = f"Import {given('file')} into handover with a plan, as `handover import --help` says."
        tell(f"This is only a guess. To get it right, tell your coding agent:\n  {request}")


def _show_plan(result: Imported) -> None:
    for candidate in result.taken:
        tell(f"taken  {candidate.key}, {_described(candidate)}")
    for candidate in result.doubtful:
        tell(f"left   {_described(candidate)}")
    more = "if any that is left is open work, add it to the plan and run this again"
    tell(more if result.doubtful else "nothing that reads as open work is left")


def _show_guess(result: Imported) -> None:
    for section in result.sections:
        if section.taken:
            tell(f"taken  {one_line(section.heading, 70)}: {', '.join(section.keys) or 'no open item'}")
        elif _asks() or not section.unjudged:
            tell(f"left   {one_line(section.heading, 70)}")
    if not _asks():
        for candidate in _singly_doubtful(result):
            tell(f"doubt  {_described(candidate)}")
        for section in result.sections:
            if section.unjudged:
                tell(f"doubt  {_summed_up(section)}")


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
    lines = (
        f"lines {candidate.ranges}"
        if "," in candidate.ranges
        else _lines(candidate.line, candidate.last_line)
    )
    return f"{lines}: {one_line(candidate.text, 60)}{candidate.reason and f' ({candidate.reason})'}"


def _asks() -> bool:
    return not (given("dry_run") or given("as_json")) and can_ask()


@command("import", _show)
@click.argument("file", type=click.Path())
@click.option(
    "--plan", type=click.Path(allow_dash=True), metavar="PLAN|-", help="Follow this plan, and don't guess."
)
@click.option("--pin", "pins", multiple=True, metavar="HEADING", help="Keep this section as a pinned note.")
@click.option(
    "--section", "sections", multiple=True, metavar="HEADING", help="Take this section, and guess no others."
)
@dry_run_option
def run(
    file: str, plan: str | None, pins: tuple[str, ...], sections: tuple[str, ...], dry_run: bool
) -> Imported:
    """Turn a file such as HANDOFF.md into a draft handover.

    Without a plan, import guesses which items are open, and often guesses wrong. To get it right:

    \b
    1. Read all of FILE with its line numbers: cat -n FILE
    2. Plan one thread for each piece of work that the file as a whole leaves
       open, and that could be finished alone: each task, unfixed fault, open
       question and idea for later. Don't bundle them. A job's own steps, and
       the places that say it again, go in its thread. Leave out what is done
       or outdated, accepted limits and routines. Plan a pinned note for rules
       that every session must keep; this turns notes on.
         {"threads": {"flaky-ci": {"lines": "12-15, 31"},
                      "docs": {"lines": "20", "text": "Write the guide."}},
          "notes": {"rules": {"lines": "40-48", "description": "House rules",
                              "pin": true}}}
       Give "text" where the lines don't read well alone, or hold several jobs.
       The lines then stay in the prose, so put all that matters in the text.
       A thread may have "next": "ITS NEXT STEP", "owner": "NAME", "due" and
       "until": "YYYY-MM-DD", "after": ["KEY"], "waiting": true, and
       "priority": "high" or "low".
    3. Follow the plan, and read what it left. You can follow a better plan
       afterwards, as long as nobody has edited the draft.
         handover import FILE --plan plan.json
    4. Commit the draft.
         handover new --commit

    Every other line is kept as prose. FILE is not changed, and importing it again adds only what is new.
    """
    if plan and sections:
        raise click.UsageError("--section steers the guess, so it can't go with --plan")
    if plan:
        return import_file(file, plan=read_input(plan), pins=pins, dry_run=dry_run)
    ticks = _ask(import_file(file, sections, pins=pins, preview=True)) if _asks() else {}
    return import_file(file, sections, pins=pins, dry_run=dry_run, ticks=ticks)


def _ask(preview: Imported) -> dict[tuple[int, str], bool]:
    """Between two imports, so that no other writer waits for the answer."""
    if not preview.doubtful:
        return {}
    listed = [*preview.taken, *_singly_doubtful(preview)]
    sections = [section for section in preview.sections if section.unjudged]
    tell("Ticked items become threads. The others are kept as prose.")
    entries = [(_described(candidate), not candidate.reason) for candidate in listed]
    ticked = tick([*entries, *((_summed_up(section), False) for section in sections)])
    answers, wanted = ticked[: len(listed)], ticked[len(listed) :]
    if inner := [candidate for section in compress(sections, wanted) for candidate in section.unjudged]:
        tell("These stand under the headings that you ticked. Untick any that are not open work.")
        listed += inner
        answers += tick([(_described(candidate._replace(reason="")), True) for candidate in inner])
    return {
        (candidate.line, candidate.text): answer for candidate, answer in zip(listed, answers, strict=True)
    }
