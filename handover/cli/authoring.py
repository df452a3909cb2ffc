"""What `new` and `merge` do with the handover that they have made."""

import os
import sys

import click

from handover import terminal
from handover.author.record import Written
from handover.cli.common import emit, findings_json
from handover.snapshot.reader import Reader

commit_option = click.option("--commit", is_flag=True, help="Commit it, and nothing else that is staged.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Print it, and write nothing.")


def report(reader: Reader, written: Written, *, dry_run: bool, as_json: bool) -> None:
    markdown = written.data.decode(errors="replace")
    if as_json:
        findings = findings_json(written.warnings)
        emit(
            ok=True,
            id=written.id,
            path=written.path,
            markdown=markdown,
            remarks=written.remarks,
            findings=findings,
        )
        return
    for remark in written.remarks:
        terminal.note(remark)
    terminal.show_findings(written.warnings, to=sys.stderr)
    sys.stderr.flush()
    terminal.say(
        markdown.rstrip("\n")
        if dry_run
        else os.path.relpath(os.path.join(reader.repository.top, written.path))
    )
