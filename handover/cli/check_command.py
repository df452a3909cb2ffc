import click

from handover.base.errors import CannotJudge
from handover.base.findings import has_errors
from handover.base.text import count
from handover.chain.rules import judge_chain
from handover.chain.state import Place
from handover.cli.annotations import annotate, commands_off
from handover.cli.common import emit, findings_json, json_option
from handover.gate.ci import judge_ci, on_github
from handover.gate.commit_message import MessageGate
from handover.gate.index import judge_absent_config, judge_index
from handover.gate.notes import judge_uncommitted
from handover.gate.ranges import Verdict, judge_range
from handover.snapshot.reader import Reader
from handover.terminal import say, show_findings


@click.command("check")
@click.argument("revisions", metavar="[A..B | REV]", required=False)
@click.option("--staged", is_flag=True, help="Judge the chain in the index.")
@click.option("--message", type=click.Path(), metavar="FILE", help="Judge one commit message.")
@click.option("--ci", is_flag=True, help="Judge what this GitHub Actions or GitLab CI job is about.")
@json_option
def run(revisions: str | None, staged: bool, message: str | None, ci: bool, as_json: bool) -> int:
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
    with Reader() as reader:
        if revisions is not None:
            verdict = judge_range(reader, revisions)
        elif message is not None:
            verdict = Verdict(1, MessageGate(message, in_hook=False).judge(reader.config))
        elif ci:
            verdict = judge_ci(reader)
        elif staged:
            reader.repository.require_work_tree()
            verdict = Verdict(0, judge_index(reader, []))
        else:
            verdict = _judge_work_tree(reader)
    ok = not has_errors(verdict.findings)
    if as_json:
        emit(ok=ok, commits_checked=verdict.commits_checked, findings=findings_json(verdict.findings))
        return 0 if ok else 1
    if ci and on_github() and verdict.findings:
        for finding in verdict.findings:
            annotate(finding)
        with commands_off():
            show_findings(verdict.findings)
    else:
        show_findings(verdict.findings)
    _summarise(verdict, with_commits=ci or revisions is not None)
    return 0 if ok else 1


def _judge_work_tree(reader: Reader) -> Verdict:
    try:
        _ = reader.config
    except CannotJudge:
        if (
            reader.repository.has_work_tree
            and not reader.config_on_disk()
            and (gone := judge_absent_config(reader))
        ):
            return Verdict(0, gone)
        raise
    if reader.config.unchained_branches and reader.config.is_unchained(reader.repository.branch):
        return Verdict()
    notes = (
        judge_uncommitted(reader, reader.config, Place.WORK_TREE) if reader.repository.has_work_tree else []
    )
    return Verdict(0, judge_chain(reader.current()) + notes)


def _summarise(verdict: Verdict, *, with_commits: bool) -> None:
    errors = sum(finding.severity == "error" for finding in verdict.findings)
    warnings = len(verdict.findings) - errors
    details = [f"{count(verdict.commits_checked, 'commit')} checked"] if with_commits else []
    details += [count(number, noun) for number, noun in ((errors, "error"), (warnings, "warning")) if number]
    say(("refused", "red") if errors else ("ok", "green"), f": {', '.join(details)}" if details else "")
