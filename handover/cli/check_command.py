import click

from handover.base.findings import ERROR
from handover.base.text import count
from handover.cli.common import command, given
from handover.forges import running_forge
from handover.operations.check import Check, check
from handover.system.terminal import say, show_findings


def _show(result: Check) -> None:
    forge = running_forge() if given("ci") and result.findings else None
    before, after = forge.annotated(result.findings) if forge else ([], [])
    for line in before:
        say(line)
    show_findings(result.findings)
    for line in after:
        say(line)
    errors = sum(finding.severity == ERROR for finding in result.findings)
    tally = ((errors, "error"), (len(result.findings) - errors, "warning"))
    with_commits = given("ci") or given("revisions") is not None
    details = [f"{count(result.commits_checked, 'commit')} checked"] if with_commits else []
    details += [count(number, noun) for number, noun in tally if number]
    say(("ok", "green") if result.ok else ("refused", "red"), f": {', '.join(details)}" if details else "")


@command("check", _show)
@click.argument("revisions", metavar="[A..B | REV]", required=False)
@click.option("--staged", is_flag=True, help="Judge the staged handovers.")
@click.option("--message", type=click.Path(), metavar="FILE", help="Judge one commit message.")
@click.option("--ci", is_flag=True, help="Judge the push or request that started this CI job.")
def run(revisions: str | None, staged: bool, message: str | None, ci: bool) -> Check:
    """Judge the chain, and the messages in a range.

    With a range, it judges the chain at its tip. It changes nothing.

    \b
    Examples:
      handover check                  the chain in the work tree
      handover check origin/main..    what a push would bring
      handover check HEAD             every message, and the chain
    """
    if sum((revisions is not None, staged, message is not None, ci)) > 1:
        raise click.UsageError("give only one of a range, --staged, --message and --ci")
    summary = forge.summary_file() if ci and (forge := running_forge()) else None
    result = check(revisions, message=message, ci=ci, staged=staged, with_threads=bool(summary))
    if summary:
        from handover.cli import job_summary

        job_summary.append(*summary, result)
    return result
