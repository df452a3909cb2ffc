"""Finding what to judge on GitHub Actions and GitLab CI."""

import os
import re
from typing import Any

from handover.base import shell
from handover.base.errors import CannotJudge
from handover.gate.ranges import Judged, history_is_cut
from handover.gate.squashing import UNSEEN, PullRequest
from handover.gate.updates import Update, configured_default, judge_update
from handover.git.merging import trial_merge
from handover.git.refs import BRANCHES, default_branch
from handover.snapshot.reader import Reader


def on_github() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def judge_ci(reader: Reader) -> tuple[Update | None, Judged]:
    """What the job is about, if anything, and the verdict on it."""
    if on_github():
        job = _Job(reader, "set `fetch-depth: 0` on actions/checkout")
        update = _github(job)
    elif os.environ.get("GITLAB_CI"):
        job = _Job(reader, 'set `GIT_DEPTH: "0"` in the job\'s variables')
        update = _gitlab(job)
    else:
        raise CannotJudge("this is neither GitHub Actions nor GitLab CI", "handover check origin/main..HEAD")
    judged = judge_update(reader, update) if update else Judged(0, [])
    if judged.is_cut:
        raise history_is_cut(job.fix)
    return update, judged


class _Job:
    def __init__(self, reader: Reader, fix: str) -> None:
        self.reader = reader
        # The setting that brings the whole history.
        self.fix = fix

    def commit(self, what: str, *names: str | None) -> str:
        """The first of these that the clone has."""
        found = next(filter(None, (self.reader.objects.commit(name) for name in names if name)), None)
        if found:
            return found
        missing = next(filter(None, names), "")
        fetch = shell.command("git", "fetch", "origin", missing.removeprefix("refs/remotes/origin/"))
        fix = self.fix if self.reader.repository.shallow_boundary else f"{self.fix}, and first run: {fetch}"
        raise CannotJudge(f"this clone lacks {what}, {missing}", fix)

    def branch(self, what: str, name: str) -> str:
        return self.commit(what, f"refs/remotes/origin/{name}", BRANCHES + name)

    def request(self, target: str, base: str, tip: str, words: PullRequest) -> Update:
        """If the merge conflicts, the request can't land before another run, and its tip is judged."""
        merged = trial_merge(self.reader.repository, base, tip)
        return Update(target, tip, base=base, is_request=True, request=words, merged=merged)

    def push(self, branch: str, tip: str, before: str, usual_default: str | None, *, pushed: bool) -> Update:
        before = before if before.strip("0") else ""
        old = self.reader.objects.commit(before) if before else None
        default = default_branch(
            self.reader.repository, configured_default(self.reader, [tip, old]) or usual_default
        )
        if branch != default:
            return Update(branch, tip, old, base=self.branch("the default branch", default))
        if before:
            old = self.commit("the commit that this push replaced", before)
        elif not pushed:
            # A scheduled or manual run brings nothing, and old messages can no longer be mended.
            old = self.reader.objects.commit(f"{tip}^")
        return Update(branch, tip, old, is_default=True)


def _github(job: _Job) -> Update | None:
    event = _github_event()

    def field(*path: str) -> str:
        value: Any = event
        for name in path:
            value = value.get(name) if isinstance(value, dict) else None
        return value if isinstance(value, str) else ""

    name = os.environ.get("GITHUB_EVENT_NAME", "")
    if name == "merge_group":
        tip = job.commit("the queue's tip", field("merge_group", "head_sha") or "HEAD")
        base = job.commit("the queue's base", field("merge_group", "base_sha"))
        return Update(
            field("merge_group", "base_ref").removeprefix(BRANCHES), tip, base=base, is_request=True
        )
    if name.startswith("pull_request"):
        target = field("pull_request", "base", "ref") or os.environ.get("GITHUB_BASE_REF", "")
        head = field("pull_request", "head", "sha")
        tip = job.commit("the checkout", "HEAD")
        parents = job.reader.objects.real_parents(tip)
        if len(parents) == 2 and head in ("", parents[1]):
            # GitHub's trial merge. Its first parent is the real base; the event's can be stale.
            base = job.commit("the pull request's base", parents[0])
        else:
            tip = job.commit("the pull request's head", head or "HEAD")
            base = job.commit(
                "the pull request's base",
                f"refs/remotes/origin/{target}",
                field("pull_request", "base", "sha"),
            )
        words = field("pull_request", "title"), field("pull_request", "body").replace("\r\n", "\n")
        return job.request(target, base, tip, PullRequest(*words, keeps_a_lone_message=True))
    ref = (field("ref") if name == "push" else "") or os.environ.get("GITHUB_REF", "")
    if not ref:
        raise CannotJudge("the event names no ref", "run it on push, pull_request or merge_group")
    if event.get("deleted") or not ref.startswith(BRANCHES):
        return None
    tip = job.commit("the pushed commit", field("after") or "HEAD")
    default = field("repository", "default_branch")
    return job.push(ref.removeprefix(BRANCHES), tip, field("before"), default, pushed=name == "push")


def _github_event() -> dict[str, Any]:
    import json

    try:
        with open(os.environ["GITHUB_EVENT_PATH"], "rb") as file:
            return dict(json.load(file))
    except (KeyError, TypeError, ValueError):
        raise CannotJudge("GITHUB_EVENT_PATH names no event in JSON", "pass it on from the runner") from None


def _gitlab(job: _Job) -> Update | None:
    get = os.environ.get
    tip = job.commit("the pipeline's commit", get("CI_COMMIT_SHA") or "HEAD")
    if base := get("CI_MERGE_REQUEST_TARGET_BRANCH_SHA") or get("CI_MERGE_REQUEST_DIFF_BASE_SHA"):
        title = re.sub(r"(?i)^(draft:|\[draft\]|\(draft\))\s*", "", get("CI_MERGE_REQUEST_TITLE", ""))
        is_cut = get("CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED") == "true"
        request = PullRequest(title, get("CI_MERGE_REQUEST_DESCRIPTION", "").replace("\r\n", "\n"), is_cut)
        target = get("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "")
        base = job.commit("the merge request's base", base)
        # Only a merged results pipeline names the target's tip. The other names where the branch left it.
        if target and not get("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"):
            newest = job.branch("the merge request's target", target)
            # A fork's own copy of the target may be older still.
            base = base if job.reader.repository.is_ancestor(newest, base) else newest
        return job.request(target, base, tip, request)
    if get("CI_COMMIT_TAG"):
        return None
    branch = get("CI_COMMIT_BRANCH") or get("CI_COMMIT_REF_NAME")
    if not branch:
        raise CannotJudge(
            "the pipeline names no branch, tag or merge request", "pass on GitLab's CI_ variables"
        )
    pushed = get("CI_PIPELINE_SOURCE", "push") == "push"
    push = job.push(branch, tip, get("CI_COMMIT_BEFORE_SHA", ""), get("CI_DEFAULT_BRANCH"), pushed=pushed)
    target = get("HANDOVER_MERGE_TARGET", "")
    config = job.reader.config_at(tip)
    if not target or push.is_default or branch == target or (config and config.is_unchained(branch)):
        return push
    # The request may be opened after this pipeline has run, and GitLab then goes by this one.
    return job.request(target, job.branch("the branch to merge into", target), tip, UNSEEN)
