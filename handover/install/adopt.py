"""The first configuration of a repository."""

import json
import os
import re

from handover import disk
from handover.base.config import CONFIG_FILE, FORMAT
from handover.git import walk
from handover.progress import progress
from handover.snapshot.reader import Reader


@progress("searching history")
def write_config(reader: Reader) -> str | None:
    """Says what it did, or None if there is a configuration already."""
    if reader.config_on_disk() is not None:
        return None
    path = os.path.join(reader.repository.top, CONFIG_FILE)
    if earlier := _held_by_history(reader):
        disk.write_file(path, earlier)
        return f"restored {CONFIG_FILE} from history"
    branch = default_branch(reader)
    lines = [f"format: {FORMAT}", "directory: handovers"]
    lines.append(
        f"default_branch: {branch if re.fullmatch(r'[a-z][a-z0-9/._-]*', branch) else json.dumps(branch)}"
    )
    if reader.parents and not _names_threads(reader):
        lines.append(f"since: {reader.parents[0]}")
    disk.write_file(path, "".join(f"{line}\n" for line in lines).encode())
    return f"wrote {CONFIG_FILE}"


def default_branch(reader: Reader) -> str:
    repository = reader.repository
    if remote := repository.maybe("symbolic-ref", "-q", "refs/remotes/origin/HEAD"):
        return remote.removeprefix("refs/remotes/origin/")
    usual = [repository.setting("init.defaultBranch"), "main", "master", "trunk"]
    if repository.branch and repository.branch in usual:
        return repository.branch
    existing = (name for name in usual if name and reader.objects.commit(f"refs/heads/{name}"))
    return next(existing, repository.branch or "main")


def _held_by_history(reader: Reader) -> bytes | None:
    """Writing a fresh one would move `since` up, and so forget every thread."""
    places = ["", *reader.parents]
    if reader.parents:
        changers = reader.repository.text(
            "rev-list", "--full-history", "-5", *reader.parents, "--", CONFIG_FILE
        )
        places += [f"{sha}{step}" for sha in changers.split() for step in ("", "^")]
    blob = next(filter(None, map(reader.store.config_blob, places)), None)
    return reader.store.bytes_of(blob) if blob else None


def _names_threads(reader: Reader) -> bool:
    search = ["--regexp-ignore-case", "--extended-regexp", "--grep=^ *thread:", *reader.parents]
    return any(commit.keys for commit in walk.messages(reader.repository, search))
