"""The CI job that `init --ci` writes."""

import json
import re
from pathlib import Path

from handover import disk
from handover.base.errors import CannotJudge
from handover.install import source

SERVICES = ("github", "gitlab")

_GITLAB_MAIN = ".gitlab-ci.yml"
_GITLAB_PART = ".gitlab/handover.yml"


def checked_source(given: str | None) -> str:
    origin = given or source.origin()
    if (
        origin is None
        or not re.search(r"[/\\]|\.whl$|^\.$", origin)
        or re.search(r"^-|\$|[\x00-\x1f]", origin)
    ):
        cause = (
            f"`{origin}` is no plain URL or path" if origin else "this copy doesn't record where it came from"
        )
        raise CannotJudge(cause, "name it, as in: --source git+https://example.com/you/handover.git@COMMIT")
    return origin


def write_job(top: str, service: str, origin: str, default_branch: str) -> list[str]:
    """Returns what the user should know."""
    values = {"SOURCE": json.dumps(origin), "BRANCH": json.dumps(default_branch)}
    job = source.filled(f"hooks/ci-{service}.yml", values).encode()
    remarks = []
    path = ".github/workflows/handover.yml" if service == "github" else _GITLAB_MAIN
    pipeline = disk.read_if_there(str(Path(top, path)))
    if service == "gitlab" and pipeline is not None and b"handover check --ci" not in pipeline:
        path = _GITLAB_PART
        if path.encode() not in pipeline:
            remarks.append(
                f"the job won't run until you add this to {_GITLAB_MAIN}:\ninclude:\n  - local: {path}"
            )
    present = disk.read_if_there(str(Path(top, path)))
    if present is None:
        disk.write_file(disk.inside(top, path), job)
        remarks.insert(0, f"wrote {path}")
    elif present != job:
        remarks.insert(0, f"left your {path} as it is; to have a fresh one, delete it and run this again")
    if re.match(r"(git\+)?file:|/", origin):
        remarks.append(
            f"the job installs from {origin}, which is on this machine: give --source if CI can't reach it"
        )
    return remarks
