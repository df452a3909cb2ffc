"""The CI job that `init --ci` writes."""

import hashlib
import json
import os
import re
from typing import NamedTuple

from handover import disk
from handover.base import shell
from handover.install import source
from handover.install.ci_source import EXAMPLE, Source, obstacle

SERVICES = ("github", "gitlab")

_GITHUB = ".github/workflows/handover.yml"
GITLAB_MAIN = ".gitlab-ci.yml"
GITLAB_PART = ".gitlab/handover.yml"
_INCLUDED = re.compile(r"(?m)^[^#\n]*\.gitlab/(?:handover|\*+)\.yml")
_JOINING = ".post # Every pipeline has this stage, and GitLab starts none for it alone."
_SOURCE = re.compile(r'(?m)(?<=HANDOVER_SOURCE: )"(?:[^"\\\n]|\\["\\]|\\u[0-9a-f]{4})*"$')
# The SHA-256 of each template that a release had and `hooks/` no longer has.
_EARLIER_TEMPLATES = ("aabb1156ab52876049d420339e37422cc1997ff84d0c916b67ec67ee5d423183",)


class Job(NamedTuple):
    # What the user should know.
    remarks: list[str]
    # The files that must be committed for it to run.
    paths: list[str]


def write_job(top: str, service: str, wanted: Source, default_branch: str) -> Job:
    def text_of(path: str) -> str | None:
        data = disk.read_if_there(os.path.join(top, path))
        return None if data is None else data.decode(errors="replace").replace("\r\n", "\n")

    pipeline = text_of(GITLAB_MAIN) if service == "gitlab" else None
    is_included = pipeline is not None and "handover check --ci" not in pipeline
    path = _GITHUB if service == "github" else GITLAB_PART if is_included else GITLAB_MAIN
    present = text_of(path)
    if present is not None and not _is_unedited(present, path, default_branch):
        return Job(_about_an_edited_job(path, wanted) + how_to_include(pipeline, path), [path])
    requirement = wanted.requirement
    if present and not wanted.is_given and not obstacle(earlier := _source_in(present), top):
        requirement = earlier
    job = _text(path, json.dumps(requirement), default_branch)
    if job != present:
        disk.write_file(disk.inside(top, path), job.encode())
    done = f"{path} is up to date" if job == present else f"{'updated' if present else 'wrote'} {path}"
    remarks = [f"{done}; the job installs {requirement}"]
    if why := obstacle(requirement, top):
        again = shell.command("handover", "init", "--ci", service, "--source", EXAMPLE)
        remarks.append(f"that {why}, so CI may fail to install it. Name another, as in:\n  {again}")
    return Job(remarks + how_to_include(pipeline, path), [path, GITLAB_MAIN] if is_included else [path])


def _text(path: str, quoted_source: str, default_branch: str) -> str:
    if path == _GITHUB:
        return source.filled(
            "hooks/ci-github.yml", {"SOURCE": quoted_source, "BRANCH": json.dumps(default_branch)}
        )
    if path == GITLAB_PART:
        return source.filled("hooks/ci-gitlab.yml", {"SOURCE": quoted_source, "STAGE": _JOINING})
    job = source.filled("hooks/ci-gitlab.yml", {"SOURCE": quoted_source, "STAGE": "test"})
    return job + source.filled("hooks/ci-gitlab-workflow.yml", {})


def _is_unedited(text: str, path: str, default_branch: str) -> bool:
    """Whatever it installs, since that line is meant to be changed."""
    blank = _SOURCE.sub("@SOURCE@", text)
    return blank != text and (
        blank == _text(path, "@SOURCE@", default_branch)
        or hashlib.sha256(blank.encode()).hexdigest() in _EARLIER_TEMPLATES
    )


def _source_in(job: str) -> str:
    return str(json.loads(_SOURCE.findall(job)[0]))


def _about_an_edited_job(path: str, wanted: Source) -> list[str]:
    # The main file may hold the user's whole pipeline.
    ours = "its `handover` job" if path == GITLAB_MAIN else "it"
    remarks = [f"left your {path} as it is; to have a fresh job, delete {ours} and run this again"]
    if wanted.is_given:
        remarks.append(f"or set this in it yourself: HANDOVER_SOURCE: {json.dumps(wanted.requirement)}")
    return remarks


def how_to_include(pipeline: str | None, path: str) -> list[str]:
    if pipeline is None or path != GITLAB_PART or _INCLUDED.search(pipeline):
        return []
    # A second `include` would silently replace the first.
    has_one = re.search(r"(?m)^include *:", pipeline)
    where = f"the `include` list in {GITLAB_MAIN}:" if has_one else f"{GITLAB_MAIN}:\ninclude:"
    return [f"the job won't run until you add this to {where}\n  - local: {path}"]
