import os

import click

from handover.base.findings import ERROR
from handover.base.text import count
from handover.cli.annotations import annotate, commands_off
from handover.cli.common import command, given
from handover.gate.ci import on_github
from handover.operations.check import Check, check
from handover.terminal import say, show_findings


def _show(result: Check) -> None:
    if given("ci") and on_github() and result.findings:
        for finding in result.findings:
            annotate(finding)
        with commands_off():
            show_findings(result.findings)
    else:
        show_findings(result.findings)
    errors = sum(finding.severity == ERROR for finding in result.findings)
    tally = ((errors, "error"), (len(result.findings) - errors, "warning"))
    with_commits = given("ci") or given("revisions") is not None
    details = [f"{count(result.commits_checked, 'commit')} checked"] if with_commits else []
    details += [count(number, noun) for number, noun in tally if number]
    say(("ok", "green") if result.ok else ("refused", "red"), f": {', '.join(details)}" if details else "")


@command("check", _show)
@click.argument("revisions", metavar="[A..B | REV]", required=False)
@click.option("--staged", is_flag=True, help="Judge the chain in the index.")
@click.option("--message", type=click.Path(), metavar="FILE", help="Judge one commit message.")
@click.option("--ci", is_flag=True, help="Judge what this GitHub Actions or GitLab CI job is about.")
def run(revisions: str | None, staged: bool, message: str | None, ci: bool) -> Check:
    """Judge the chain, or the messages in a range and the chain at its tip.

    It changes nothing.

    \b
    Examples:
      handover check                  the chain in the work tree
      handover check origin/main..    what a push would bring
      handover check HEAD             every message, and the chain
    """
    if sum((revisions is not None, staged, message is not None, ci)) > 1:
        raise click.UsageError("give only one of a range, --staged, --message and --ci")
    summary = os.environ.get("GITHUB_STEP_SUMMARY") if ci and on_github() else None
    result = check(revisions, message=message, ci=ci, staged=staged, with_threads=bool(summary))
    if summary:
        from handover.cli import job_summary

        job_summary.append(summary, result)
    return result
