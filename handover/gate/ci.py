"""Judging what a CI job is about."""

from handover.base import shell
from handover.base.errors import CannotJudge
from handover.base.findings import ERROR
from handover.forges import every_forge, running_forge
from handover.forges.shared.events import UNSEEN, Merged, PullRequest, Push
from handover.gate.lost_lines import judge_merged
from handover.gate.ranges import Judged, history_is_cut
from handover.gate.updates import BranchKind, Stage, Update, configured_default, judge_update
from handover.git.default_branch import DefaultBranch
from handover.git.merging import trial_merge
from handover.git.refs import BRANCHES
from handover.snapshot.reader import Reader


def judge_ci(reader: Reader) -> tuple[Update | None, Judged]:
    """The move of a branch that the job is about, if any, and the verdict."""
    forge = running_forge()
    if forge is None:
        cause = f"this is no CI job of {', '.join(every_forge())}"
        raise CannotJudge(cause, "handover check origin/main..HEAD")
    job = _Job(reader, forge.how_to_fetch_history)
    event, update = forge.event(job), None
    if isinstance(event, Merged):
        judged = judge_merged(reader, event, job.branch("the branch that it was merged into", event.target))
    elif event:
        update = job.push(event) if isinstance(event, Push) else job.request(event)
        judged = judge_update(reader, update)
    else:
        judged = Judged(0, [])
    if judged.is_cut:
        raise history_is_cut(forge.how_to_fetch_history)
    worth_printing = [one for one in judged.findings if one.severity == ERROR or not one.is_moot]
    return update, judged._replace(findings=worth_printing)


class _Job:
    def __init__(self, reader: Reader, mend: str) -> None:
        self._reader, self._mend = reader, mend

    def find(self, name: str) -> str | None:
        return self._reader.objects.commit(name) if name else None

    def commit(self, what: str, *names: str | None) -> str:
        """The first of these that the clone has."""
        if found := next(filter(None, map(self.find, filter(None, names))), None):
            return found
        missing = next(filter(None, names), "")
        fetch = shell.command("git", "fetch", "origin", missing.removeprefix("refs/remotes/origin/"))
        is_shallow = self._reader.repository.shallow_boundary
        mend = self._mend if is_shallow else f"{self._mend}, and first run: {fetch}"
        raise CannotJudge(f"this clone lacks {what}, {missing}", mend)

    def branch(self, what: str, name: str) -> str:
        return self.commit(what, f"refs/remotes/origin/{name}", BRANCHES + name)

    def parents(self, sha: str) -> list[str]:
        return self._reader.objects.real_parents(sha)

    def is_ancestor(self, earlier: str, later: str) -> bool:
        return self._reader.repository.is_ancestor(earlier, later)

    def request(self, event: PullRequest) -> Update:
        """If the merge conflicts, the request can't land before another run, and its tip is judged."""
        target, base, tip, wording = event
        merged = trial_merge(self._reader.repository, base, tip) if wording else None
        return Update(Stage.JOB, BranchKind.REQUEST, target, tip, base=base, wording=wording, merged=merged)

    def push(self, event: Push) -> Update:
        reader, branch, tip = self._reader, event.branch, event.tip
        before = event.before if event.before.strip("0") else ""
        old = self.find(before)
        configured = configured_default(reader, [tip, old])
        default = DefaultBranch(reader.repository, configured, event.default_branch).name
        if branch == default:
            if before:
                old = self.commit("the commit that this push replaced", before)
            elif not event.is_pushed:
                # A scheduled or manual run brings nothing, and old messages can no longer be mended.
                old = self.find(f"{tip}^")
            return Update(Stage.JOB, BranchKind.DEFAULT, branch, tip, old)
        base, config = self.branch("the default branch", default), reader.config_at(tip)
        if event.target in ("", branch) or (config and config.is_unchained(branch)):
            return Update(Stage.JOB, BranchKind.TOPIC, branch, tip, old, base=base)
        base = self.branch("the branch to merge into", event.target)
        return self.request(PullRequest(event.target, base, tip, UNSEEN))
