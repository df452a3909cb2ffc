"""`handover check`, in each of its forms."""

from contextlib import suppress
from typing import NamedTuple

from handover.base.errors import CannotJudge
from handover.base.findings import Finding, has_errors
from handover.base.results import TextOnly
from handover.chain.commit import Commit
from handover.chain.ledger import Ledger
from handover.chain.view import View
from handover.gate import verdict
from handover.gate.ci import judge_ci
from handover.gate.index import judge_absent_config, judge_index
from handover.gate.ranges import commits_in, judge_range
from handover.gate.squashing import squashed_message
from handover.gate.updates import Update
from handover.snapshot.reader import Reader, open_project
from handover.stories.comparison import Comparison, compare


class Check(NamedTuple):
    ok: bool
    commits_checked: int
    findings: list[Finding]
    comparison: TextOnly[Comparison | None] = None


def check(
    revisions: str | None = None,
    *,
    message: str | None = None,
    ci: bool = False,
    staged: bool = False,
    with_threads: bool = False,
) -> Check:
    """With no argument, the work tree. `message` is a file's path. `with_threads` goes with `ci`."""
    commits, comparison = 0, None
    with open_project() as reader:
        if revisions is not None or message is not None or ci or staged:
            reader.project.require_ordinary("a check of commits")
        if revisions is not None:
            commits, findings, _ = judge_range(reader, revisions)
        elif ci:
            update, (commits, findings, _) = judge_ci(reader)
            # The verdict may have needed less history than the comparison does.
            with suppress(CannotJudge):
                comparison = _threads_of(reader, update) if update and with_threads else None
        elif message is not None:
            from handover.gate.commit_message import MessageGate

            commits, findings = 1, MessageGate(message, in_hook=False).judge(reader.config)
        elif staged:
            reader.repository.require_work_tree()
            findings = judge_index(reader, [])
        else:
            is_absent = reader.repository.has_work_tree and reader.config_on_disk() is None
            findings = (is_absent and judge_absent_config(reader)) or verdict.judge(
                reader, reader.as_written()
            )
    return Check(not has_errors(findings), commits, findings, comparison)


def _threads_of(reader: Reader, update: Update) -> Comparison | None:
    """A branch is compared with where it forked, so that what has landed since is not taken for its work."""
    after = reader.ledger_at(update.tip)
    if after is None:
        return None
    config, start = after.config, update.base or update.old
    commits = commits_in(reader, update.tip, [f"^{start}"] if start else [], config)
    if update.base:
        start = next(iter(reader.repository.merge_bases(update.base, update.tip)), None)
    if start and update.wording and config.squash_merges and config.squash_message == "description":
        # Only the description's lines will land, and it may have more than the commits do.
        message = squashed_message(update.wording, commits, config)
        after = Ledger(reader.squashed(update.tip, start, config, message))
        commits = [Commit(update.tip, [start], keys=tuple(message.keys))]
    return compare(reader, reader.view_at(start), View(after), commits)
