import sys

import click

from handover.base import shell
from handover.base.text import count, one_line
from handover.cli.authoring import dry_run_option, show_written
from handover.cli.common import command, given, read_input
from handover.operations.importing import Candidate, Imported, Section, import_file
from handover.system.terminal import tell


def _show(result: Imported) -> None:
    for candidate in result.taken:
        tell(f"taken  {candidate.key}, {_described(candidate)}")
    for candidate in result.doubtful:
        tell(f"left   {_described(candidate)} ({candidate.reason})")
    if given("plan"):
        more = "if any that is left is open work, add it to the plan and run this again"
        tell(more if result.doubtful else "no unticked box is left")
    if result.file is None:
        tell("nothing new to import, so no handover is written")
    else:
        known = f", {result.imported_before} imported before" if result.imported_before else ""
        tell(f"{count(len(result.taken), 'new thread')}{known}; the rest is kept as prose")
    show_written(result.file, result.remarks, result.findings)
    if not given("plan"):
        sys.stdout.flush()
        _show_how_to_go_on(result.sections)


def _described(candidate: Candidate) -> str:
    lines = "line" if candidate.ranges.isdigit() else "lines"
    return f"{lines} {candidate.ranges}: {one_line(candidate.text, 60)}"


def _show_how_to_go_on(sections: list[Section]) -> None:
    file = given("file")
    if sections:
        tell("\nHeadings:")
    for section in sections:
        taken = f", {section.items_taken} taken" if section.items_taken else ""
        indent = "  " * (section.depth + 1)
        tell(f"{indent}{one_line(section.heading, 70)}: {count(section.items, 'item')}{taken}")
    if any(section.items > section.items_taken for section in sections):
        again = shell.command("handover", "import", "--section", "HEADING", *shell.operands(file))
        tell(f"To take a heading's items (or with --pin, to keep it as standing rules):\n  {again}")
    request = f"Import {file} into handover with a plan, as `handover import --help` says."
    tell(f"To find all the open work, tell your coding agent:\n  {request}")


@command("import", _show)
@click.argument("file", type=click.Path())
@click.option("--plan", type=click.Path(allow_dash=True), metavar="PLAN|-", help="Follow this plan.")
@click.option("--pin", "pins", multiple=True, metavar="HEADING", help="Keep this section as a pinned note.")
@click.option(
    "--section", "sections", multiple=True, metavar="HEADING", help="Take this heading's items too."
)
@dry_run_option
def run(
    file: str, plan: str | None, pins: tuple[str, ...], sections: tuple[str, ...], dry_run: bool
) -> Imported:
    """Turn a file such as HANDOFF.md into a draft handover.

    Without a plan, it takes only unticked boxes and the items under each --section. To find all open work:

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
        raise click.UsageError("a plan says what to take, so --section can't go with --plan")
    return import_file(file, sections, plan=read_input(plan) if plan else None, pins=pins, dry_run=dry_run)
