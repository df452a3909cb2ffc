"""In place of Gitea's runner: it runs the written job's own steps, on the events that Gitea queues."""

import json
import os
import re
from typing import NamedTuple

import yaml
from harness import Repo, Result


class Run(NamedTuple):
    number: int
    ref: str
    commit: str
    name: str
    event: dict


def value_of(expression, run):
    """As much of the workflows' language as the job uses."""
    for part in expression.split(" || "):
        path, operator, literal = re.fullmatch(r"([\w.]+)(?: ([=!]=) '(.*)')?", part).groups()
        value = {"github": {"event": run.event, "event_name": run.name}}
        for name in path.split("."):
            value = (value or {}).get(name)
        if value := (value == literal) == (operator == "==") if operator else value:
            return value
    return None


class Runner:
    def __init__(self, folder, scripts, remote):
        self._folder, self._scripts, self._remote = folder, scripts, remote

    def run(self, run):
        """None if the job is skipped."""
        checkout = self._check_out(run)
        [job] = yaml.safe_load(checkout.read(".gitea/workflows/handover.yml"))["jobs"].values()
        if not value_of(job["if"], run):
            return None
        variables = {
            **dict.fromkeys(("GITEA_ACTIONS", "GITHUB_ACTIONS"), "true"),
            "GITHUB_EVENT_NAME": run.name,
            "GITHUB_EVENT_PATH": str(checkout.write(".git/event.json", json.dumps(run.event))),
            "GITHUB_REF": run.ref,
            "PATH": f"{self._scripts}{os.pathsep}{os.environ['PATH']}",
            "PIP_NO_INDEX": "1",
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        }
        result = Result(0, "", "")
        for step in job["steps"]:
            # The image outlives a run, and pip is slow to find that it has nothing to do.
            if "pip install" in step.get("run", "") and (self._scripts / "handover").exists():
                continue
            if "run" in step and result.code == 0 and value_of(step.get("if", "github"), run):
                own = {
                    name: re.sub(r"\$\{\{ (.*) }}", lambda found: str(value_of(found[1], run)), text)
                    for name, text in step.get("env", {}).items()
                }
                result = checkout.run("bash", "-e", "-c", step["run"], env=variables | own)
        return result

    def _check_out(self, run):
        """As actions/checkout does, which puts the event's branch back to where the event had it."""
        checkout = Repo.create(self._folder / os.urandom(4).hex())
        checkout.git("remote", "add", "origin", self._remote)
        own = run.ref.replace("refs/heads/", "refs/remotes/origin/").replace(
            "refs/pull/", "refs/remotes/pull/"
        )
        checkout.git("fetch", "-q", "origin", "+refs/heads/*:refs/remotes/origin/*")
        checkout.git("fetch", "-q", "origin", f"+{run.commit}:{own}")
        checkout.git("checkout", "-q", "--detach", run.commit)
        return checkout
