"""The CI job that `init --ci` writes."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from handover import __version__
from handover.base import shell
from handover.base.errors import CannotJudge
from handover.forges import every_forge
from handover.forges.shared.forge import Forge
from handover.install import source
from handover.install.ci_source import EXAMPLE, Source, choose, follows_a_branch, obstacle, version_at
from handover.install.versions import as_older, version_in
from handover.system import disk, portable

_SOURCE = re.compile(
    r'(?m)(?<=HANDOVER_SOURCE: )"(?:[^"\\\n]|\\["\\]|\\u[0-9a-f]{4})*"(?: # [^\r\n]*)?(?=\r?$)'
)


class Job(NamedTuple):
    # What the user should know.
    remarks: list[str]
    # The files that must be committed for it to run.
    paths: list[str]


def written_job(top: str) -> str | None:
    """The forge whose job the project has, as `init` wrote it."""
    for name, forge in every_forge().items():
        text = disk.read_if_there(str(Path(top, forge.job_path(Path(top))))) or b""
        if f"`handover init --ci {name}`".encode() in text:
            return name
    return None


def write_job(top: str, service: str, wanted: Source, default_branch: str) -> Job:
    forge = every_forge()[service]
    path = forge.job_path(Path(top))
    data = disk.read_if_there(str(Path(top, path)))
    present = None if data is None else data.decode(errors="replace").replace("\r\n", "\n")
    last = list(filter(None, [forge.still_to_do(Path(top), path)]))
    if present is not None and not _is_unedited(present, path):
        return Job(_update_edited_job(top, forge, path, wanted) + last, [path])
    requirement, line = wanted.requirement, _line_for(wanted)
    if present and not wanted.is_given and not obstacle(earlier := _source_in(present), top):
        requirement, line = earlier, _SOURCE.findall(present)[0]
    job = _text(forge, path, line, json.dumps(default_branch))
    if job != present:
        disk.write_file(disk.inside(top, path), job.encode())
    done = f"{path} is up to date" if job == present else f"{'updated' if present else 'wrote'} {path}"
    remarks = [f"{done}; the job installs {requirement}"]
    if why := obstacle(requirement, top):
        again = shell.command("handover", "init", "--ci", service, "--source", EXAMPLE)
        remarks.append(f"that {why}, so CI may fail to install it. Name another, as in:\n  {again}")
    return Job(remarks + last, forge.files_to_commit(path))


def outdated(top: str, forge: Forge, path: str, job: str) -> tuple[str, str] | None:
    """The cause and the mend, if the job installs an older copy than this one."""
    if not (lines := _SOURCE.findall(job)):
        return None
    requirement = _source_in(job)
    older = as_older(version_at(requirement, top) or version_in(lines[0].rpartition('"')[2]))
    if not older or follows_a_branch(requirement):
        return None
    try:
        newer = choose(None)
    except CannotJudge:
        newer = Source(EXAMPLE, is_given=True)
    mend = shell.command("handover", "init", "--ci", forge.name, "--source", newer.requirement)
    return f"{path} installs {older}", mend


def _line_for(wanted: Source) -> str:
    """A URL doesn't tell its version, so a comment does, for `doctor`."""
    return f"{json.dumps(wanted.requirement)} # handover {__version__}"


def _text(forge: Forge, path: str, quoted_source: str, quoted_branch: str) -> str:
    shared = {"SOURCE": quoted_source, "BRANCH": quoted_branch}
    return "".join(source.filled(name, shared | values) for name, values in forge.templates(path))


def _is_unedited(text: str, path: str) -> bool:
    """Whatever it installs, and whichever branch it names. Two forges may share a path."""
    blank = re.sub(r'(?m)(?<=branches: \[)"[^"]+"(?=]$)', "@BRANCH@", _SOURCE.sub("@SOURCE@", text))
    return "@SOURCE@" in blank and any(
        blank == _text(forge, path, "@SOURCE@", "@BRANCH@") for forge in every_forge().values()
    )


def _source_in(job: str) -> str:
    return str(json.JSONDecoder().raw_decode(_SOURCE.findall(job)[0])[0])


def _update_edited_job(top: str, forge: Forge, path: str, wanted: Source) -> list[str]:
    """Only its source changes, and only if one was given."""
    ours = "its `handover` job" if forge.is_shared(path) else "it"
    anew = f"to have a fresh job, delete {ours} and run this again"
    left = f"left your {path} as it is; {anew}"
    if not wanted.is_given:
        return [left]
    file, line = disk.inside(top, path), _line_for(wanted)
    text, found = _SOURCE.subn(lambda _: line, portable.decoded(disk.read_file(file)))
    if not found:
        return [left, f"or set this in it yourself: HANDOVER_SOURCE: {line}"]
    disk.write_file(file, portable.encoded(text))
    return [f"changed only the source in your {path}; {anew}"]
