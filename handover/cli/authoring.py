"""What the commands that write a handover share."""

import sys

import click

from handover.base.findings import Finding
from handover.cli.common import given
from handover.operations.authoring import Authored, HandoverFile
from handover.system import terminal

commit_option = click.option(
    "--commit", is_flag=True, help="Commit it alone. A private project always does, in its own repository."
)
dry_run_option = click.option("--dry-run", is_flag=True, help="Print it, and write nothing.")


def show_result(result: Authored) -> None:
    show_written(result.file, result.remarks, result.findings)


def show_written(file: HandoverFile | None, remarks: list[str], findings: list[Finding]) -> None:
    for remark in remarks:
        terminal.tell(remark)
    terminal.show_findings(findings, to=sys.stderr)
    sys.stderr.flush()
    if file:
        terminal.say(file.markdown.rstrip("\n") if given("dry_run") else file.shown_path)
