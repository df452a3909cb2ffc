"""The pre-push and pre-receive gates: every branch of a push. Tags, notes and deletions pass."""

import os
from collections.abc import Iterator

from handover.base import shell
from handover.base.errors import CannotJudge
from handover.base.findings import Finding
from handover.gate.updates import BranchKind, Stage, Update, configured_default, judge_update
from handover.git import walk
from handover.git.default_branch import DefaultBranch
from handover.git.refs import BRANCHES
from handover.snapshot.reader import Reader

# A ref's name, its old commit and its new one.
Move = tuple[str, str | None, str | None]


def judge_pre_push(remote: str, lines: list[str]) -> dict[str, list[Finding]]:
    """The findings for each branch."""
    rows = [line.rsplit(" ", 3) for line in lines]
    _require_fields(rows, 4, "LOCAL_REF LOCAL_ID REMOTE_REF REMOTE_ID")
    with Reader() as reader:
        return _judge(reader, [(ref, _id(old), _id(new)) for _, new, ref, old in rows], remote)


def judge_pre_receive(lines: list[str]) -> dict[str, list[Finding]]:
    rows = [line.split(" ", 2) for line in lines]
    _require_fields(rows, 3, "OLD_ID NEW_ID REF")
    with Reader() as reader:
        return _judge(reader, [(ref, _id(old), _id(new)) for old, new, ref in rows], None)


def judge_framework_push() -> dict[str, list[Finding]]:
    """pre-commit and prek keep git's input to themselves, and pass on one ref."""
    remote = os.environ.get("PRE_COMMIT_REMOTE_NAME") or "origin"
    with Reader() as reader:
        ref = os.environ.get("PRE_COMMIT_REMOTE_BRANCH") or BRANCHES + (reader.repository.branch or "HEAD")
        tip = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD"
        old = reader.objects.commit(f"refs/remotes/{remote}/{ref.removeprefix(BRANCHES)}")
        # Their "from" is the old tip or, for a new branch, the last commit that any branch there has.
        start = os.environ.get("PRE_COMMIT_FROM_REF")
        if not old and start and walk.ids(reader.repository, ["-1", start, "--not", f"--remotes={remote}"]):
            old = start
        return _judge(reader, [(ref, old, tip)], remote)


def _require_fields(rows: list[list[str]], count: int, shape: str) -> None:
    if any(len(row) != count for row in rows):
        raise CannotJudge("the hook's input is not git's list of refs", f"give it lines of {shape}")


def _id(text: str) -> str | None:
    return text if text.strip("0") else None


def _judge(reader: Reader, moves: list[Move], remote: str | None) -> dict[str, list[Finding]]:
    return {
        update.branch: judge_update(reader, update).findings for update in _updates(reader, moves, remote)
    }


def _updates(reader: Reader, moves: list[Move], remote: str | None) -> Iterator[Update]:
    """`remote` is None on the server."""
    gate = Stage.CLONE if remote else Stage.SERVER
    branches = {
        ref.removeprefix(BRANCHES): (old, reader.resolve(new))
        for ref, old, new in moves
        if new and ref.startswith(BRANCHES)
    }
    for branch, (named_old, tip) in branches.items():
        old = reader.objects.commit(named_old) if named_old else None
        default = DefaultBranch(reader.repository, configured_default(reader, [tip, old, "HEAD"]))
        if branch == default.name:
            if named_old and not old and reader.store.config_blob(tip):
                cause = f"{branch} has commits there that this clone lacks, so the push can't be judged"
                raise CannotJudge(cause, shell.command("git", "fetch", remote or "origin", branch))
            yield Update(gate, BranchKind.DEFAULT, branch, tip, old)
            continue
        bases = [branches[default.name][1]] if default.name in branches else []
        bases += [one.tip for one in default.everywhere]
        pushed = (f"--remotes={remote}" if remote else "--branches", *(one.tip for one in default.remote))
        yield Update(gate, BranchKind.TOPIC, branch, tip, old, base=next(iter(bases), None), pushed=pushed)
