"""In place of Gitea's runner: it runs the written job on the events that Gitea queues."""

import json
import os
import re
from typing import NamedTuple

import yaml
from harness import ROOT, Repo, Result, need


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
    """It runs the job's own steps, but for those that install the tool, which would take most of the time."""

    def __init__(self, folder, remote):
        self._folder, self._remote = folder, remote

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
        }
        result = Result(0, "", "")
        for step in job["steps"]:
            if "python3" in step.get("run", ""):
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


class Act(Runner):
    """The workflow file itself, under act, from which Gitea's runner is forked."""

    def run(self, run):
        checkout = self._check_out(run)
        event = checkout.write(".git/event.json", json.dumps(run.event))
        return act(checkout, run.name, event, ".gitea/workflows", "--env=GITEA_ACTIONS=true")


def act(checkout, name, event, workflows, *options):
    """On this machine, with no network. It copies the checkout in place of actions/checkout."""
    tools = ROOT / ".tools/act"
    need((tools / "wheels/.fetched").exists(), "act, which `make test-forge` installs")
    # act reads every action before it starts. As on Debian, this one fails if it is ever run.
    absent = "runs: {using: composite, steps: [{shell: sh, run: echo no build for this system; exit 1}]}"
    setup_python = checkout.write(".git/setup-python/action.yml", absent).parent
    return checkout.run(
        str(tools / "bin/act"),
        *(name, f"--eventpath={event}", f"--workflows={workflows}", "--platform=ubuntu-latest=-self-hosted"),
        *(f"--local-repository=actions/setup-python@v6={setup_python}", "--action-offline-mode"),
        *("--no-cache-server", "--container-daemon-socket=-", "--env=NO_COLOR=1", *options),
        env={"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tools / "wheels"), "ACT_DISABLE_VERSION_CHECK": "1"},
    )
