"""GitLab, and its CI. It starts no pipeline when a request is merged."""

import os
import re
from pathlib import Path

from handover.base.errors import CannotJudge
from handover.forges.shared.events import CiEvent, Clone, PullRequest, Push, Wording
from handover.forges.shared.forge import Forge, Template
from handover.system import disk

_MAIN, _PART = ".gitlab-ci.yml", ".gitlab/handover.yml"
_INCLUDED = r"(?m)^[^#\n]*\.gitlab/(?:handover|\*+)\.yml"
_JOINING = ".post # Every pipeline has this stage, and GitLab starts none for it alone."


class GitLab(Forge):
    variable = "GITLAB_CI"
    job_file = _MAIN
    job_patterns = (_MAIN, _PART)
    whole_history = r"GIT_DEPTH: *['\"]?0"
    how_to_fetch_history = 'set `GIT_DEPTH: "0"` in the job\'s variables'
    advice = (
        'On GitLab, turn on "Pipelines must succeed", or the job only reports. It squashes to the title\n'
        "alone, which loses the `Thread:` lines, so set the project's squash commit message template to:\n"
        "  %{title}\n\n  %{description}\n\n  %{all_commits}"
    )
    squashes_without_a_sign = True
    hosts = r"gitlab\..+"
    commit_page = "-/commit/{}"
    request_page = "-/merge_requests/{}"

    def event(self, clone: Clone) -> CiEvent | None:
        get = os.environ.get
        tip = clone.commit("the pipeline's commit", get("CI_COMMIT_SHA") or "HEAD")
        if base := get("CI_MERGE_REQUEST_TARGET_BRANCH_SHA") or get("CI_MERGE_REQUEST_DIFF_BASE_SHA"):
            return _request(clone, clone.commit("the merge request's base", base), tip)
        if get("CI_COMMIT_TAG"):
            return None
        branch = get("CI_COMMIT_BRANCH") or get("CI_COMMIT_REF_NAME")
        if not branch:
            cause = "the pipeline names no branch, tag or merge request"
            raise CannotJudge(cause, "pass on GitLab's CI_ variables")
        before, is_pushed = get("CI_COMMIT_BEFORE_SHA", ""), get("CI_PIPELINE_SOURCE", "push") == "push"
        # The request may be opened after this pipeline has run, and GitLab then goes by this one.
        target = get("HANDOVER_MERGE_TARGET", "")
        return Push(branch, tip, before, get("CI_DEFAULT_BRANCH"), is_pushed, target)

    def job_path(self, top: Path) -> str:
        pipeline = _pipeline(top)
        return _MAIN if pipeline is None or "handover check --ci" in pipeline else _PART

    def templates(self, path: str) -> list[Template]:
        if path == _PART:
            return [("hooks/ci-gitlab.yml", {"STAGE": _JOINING})]
        return [("hooks/ci-gitlab.yml", {"STAGE": "test"}), ("hooks/ci-gitlab-workflow.yml", {})]

    def files_to_commit(self, path: str) -> list[str]:
        return list(dict.fromkeys([path, _MAIN]))

    def is_shared(self, path: str) -> bool:
        return path == _MAIN

    def still_to_do(self, top: Path, path: str) -> str | None:
        pipeline = _pipeline(top) or ""
        if path != _PART or re.search(_INCLUDED, pipeline):
            return None
        # A second `include` would silently replace the first.
        has_one = re.search(r"(?m)^include *:", pipeline)
        where = f"the `include` list in {_MAIN}:" if has_one else f"{_MAIN}:\ninclude:"
        return f"the job won't run until you add this to {where}\n  - local: {path}"


def _request(clone: Clone, base: str, tip: str) -> PullRequest:
    get = os.environ.get
    title = re.sub(r"(?i)^(draft:|\[draft\]|\(draft\))\s*", "", get("CI_MERGE_REQUEST_TITLE", ""))
    is_cut = get("CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED") == "true"
    wording = Wording(title, get("CI_MERGE_REQUEST_DESCRIPTION", "").replace("\r\n", "\n"), is_cut)
    target = get("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "")
    # Only a merged results pipeline names the target's tip. The other names where the branch left it.
    if target and not get("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"):
        newest = clone.branch("the merge request's target", target)
        # A fork's own copy of the target may be older still.
        base = base if clone.is_ancestor(newest, base) else newest
    return PullRequest(target, base, tip, wording)


def _pipeline(top: Path) -> str | None:
    data = disk.read_if_there(str(top / _MAIN))
    return None if data is None else data.decode(errors="replace")


FORGE = GitLab()
