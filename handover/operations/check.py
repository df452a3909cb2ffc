"""`handover check`, in each of its forms."""

from typing import NamedTuple

from handover.base.findings import Finding, has_errors
from handover.gate import verdict
from handover.gate.ci import judge_ci
from handover.gate.commit_message import MessageGate
from handover.gate.index import judge_absent_config, judge_index
from handover.gate.ranges import judge_range
from handover.snapshot.reader import Reader


class Check(NamedTuple):
    ok: bool
    commits_checked: int
    findings: list[Finding]


def check(
    revisions: str | None = None, *, message: str | None = None, ci: bool = False, staged: bool = False
) -> Check:
    """With no argument, the work tree. `message` is a file's path."""
    commits = 0
    with Reader() as reader:
        if revisions is not None:
            commits, findings, _ = judge_range(reader, revisions)
        elif ci:
            commits, findings, _ = judge_ci(reader)
        elif message is not None:
            commits, findings = 1, MessageGate(message, in_hook=False).judge(reader.config)
        elif staged:
            reader.repository.require_work_tree()
            findings = judge_index(reader, [])
        else:
            is_absent = reader.repository.has_work_tree and reader.config_on_disk() is None
            findings = (is_absent and judge_absent_config(reader)) or verdict.judge(reader, reader.current())
    return Check(not has_errors(findings), commits, findings)
