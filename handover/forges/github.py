"""GitHub, and its Actions."""

import json
import os
from typing import Any

from handover.base import shell
from handover.base.errors import CannotJudge
from handover.base.findings import Finding
from handover.forges.shared.events import CiEvent, Clone, Merged, PullRequest, Push, Wording
from handover.forges.shared.forge import Forge
from handover.git.refs import BRANCHES

# It drops the whole of a step's summary when that is larger.
_SUMMARY_LIMIT = 1024 * 1024


class GitHub(Forge):
    variable = "GITHUB_ACTIONS"
    job_file = ".github/workflows/handover.yml"
    job_patterns = (".github/workflows/*.y*ml",)
    whole_history = r"fetch-depth: *['\"]?0"
    how_to_fetch_history = "set `fetch-depth: 0` on actions/checkout"
    advice = "On GitHub, make `handover` a required check, or the job only reports."
    hosts = r"github\..+|.+\.ghe\.com"
    request_page = "pull/{}"
    request_ref = "refs/pull/{}/head"
    keeps_a_lone_message = True

    def event(self, clone: Clone) -> CiEvent | None:
        event, name = _payload(), os.environ.get("GITHUB_EVENT_NAME", "")
        if name == "merge_group":
            tip = clone.commit("the queue's tip", _text(event, "merge_group.head_sha") or "HEAD")
            base = clone.commit("the queue's base", _text(event, "merge_group.base_sha"))
            return PullRequest(_text(event, "merge_group.base_ref").removeprefix(BRANCHES), base, tip, None)
        if name.startswith("pull_request"):
            return self._request(clone, event)
        ref = (_text(event, "ref") if name == "push" else "") or os.environ.get("GITHUB_REF", "")
        if not ref:
            raise CannotJudge("the event names no ref", "run it on push, pull_request or merge_group")
        if event.get("deleted") or not ref.startswith(BRANCHES):
            return None
        tip = clone.commit("the pushed commit", _text(event, "after") or "HEAD")
        before, default = _text(event, "before"), _text(event, "repository.default_branch")
        return Push(ref.removeprefix(BRANCHES), tip, before, default, is_pushed=name == "push")

    def _request(self, clone: Clone, event: dict[str, Any]) -> PullRequest | Merged:
        request = _field(event, "pull_request")
        target = _text(request, "base.ref") or os.environ.get("GITHUB_BASE_REF", "")
        head, base = _text(request, "head.sha"), _text(request, "base.sha")
        description = _text(request, "body").replace("\r\n", "\n")
        wording = Wording(_text(request, "title"), description, False, self.keeps_a_lone_message)
        if _field(request, "merged"):
            number = _field(request, "number") or _field(event, "number") or 0
            if not (found := clone.find(head)):
                mend = shell.command("git", "fetch", "origin", self.request_ref.format(number))
                raise CannotJudge(f"this clone lacks the merged request's own commits, up to {head}", mend)
            # Gitea's `base.sha` has moved on by now, but it says where the branch forked.
            return Merged(target, number, found, clone.find(_text(request, "merge_base") or base), wording)
        tip = clone.commit("the checkout", "HEAD")
        parents = clone.parents(tip)
        if len(parents) == 2 and head in ("", parents[1]):
            # A trial merge. Its first parent is the real base; the event's can be stale.
            return PullRequest(target, clone.commit("the pull request's base", parents[0]), tip, wording)
        tip = clone.commit("the pull request's head", head or "HEAD")
        base = clone.commit("the pull request's base", f"refs/remotes/origin/{target}", base)
        return PullRequest(target, base, tip, wording)

    def annotated(self, findings: list[Finding]) -> tuple[list[str], list[str]]:
        """Commands are then turned off, so that the runner takes no line of a user's text for one."""
        token = os.urandom(8).hex()
        return [*map(_annotation, findings), f"::stop-commands::{token}"], [f"::{token}::"]

    def summary_file(self) -> tuple[str, int] | None:
        path = os.environ.get("GITHUB_STEP_SUMMARY")
        return (path, _SUMMARY_LIMIT) if path else None


def _payload() -> dict[str, Any]:
    try:
        with open(os.environ["GITHUB_EVENT_PATH"], "rb") as file:
            return dict(json.load(file))
    except (KeyError, TypeError, ValueError):
        raise CannotJudge("GITHUB_EVENT_PATH names no event in JSON", "pass it on from the runner") from None


def _field(value: Any, path: str) -> Any:
    for name in path.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _text(value: Any, path: str) -> str:
    return found if isinstance(found := _field(value, path), str) else ""


def _annotation(finding: Finding) -> str:
    properties = {"file": finding.path, "line": finding.line, "title": finding.rule}
    listed = ",".join(
        f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value
    )
    commit = f"{finding.commit[:7]}: " if finding.commit and not finding.path else ""
    text = f"{commit}{finding.message}\nhint: {finding.mend}"
    return f"::{finding.severity} {listed}::{_escaped(text)}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


FORGE = GitHub()
