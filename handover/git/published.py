"""Where others can fetch a clone's commit."""

import os

from handover.base.errors import CannotJudge
from handover.git import process
from handover.git.repository import Repository


def published_commit(folder: str, revision: str) -> tuple[str, str] | None:
    """Origin's URL and the commit's id, if `folder` is the top of a clone and its origin has that commit."""
    if not os.path.exists(os.path.join(folder, ".git")):
        return None
    try:
        clone = Repository(folder)
        commit = process.text(clone, "rev-parse", "--verify", revision)
        is_unpushed = process.text(clone, "rev-list", "-1", commit, "--not", "--remotes=origin")
        url = clone.setting("remote.origin.url")
    except CannotJudge:
        return None
    return (url, commit) if url and not is_unpushed else None


def file_in_commit(folder: str, revision: str, path: str) -> str:
    """Empty if the clone in that folder has no such commit or file."""
    try:
        return process.text(process.Folder(folder), "cat-file", "blob", f"{revision}:{path}")
    except CannotJudge:
        return ""
