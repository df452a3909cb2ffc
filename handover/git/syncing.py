"""Fetching, merging and pushing a private project's records. This is the tool's only use of the network."""

import os
import re
import tempfile
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote

from handover.base.errors import CannotJudge
from handover.git import process
from handover.git.own_repository import SYNCED
from handover.git.repository import Repository
from handover.git.urls import without_passwords
from handover.system import portable
from handover.system.progress import paused

_REMOTE = "sync"
_URL, _BRANCH = f"remote.{_REMOTE}.url", "handover.syncBranch"
_FETCHED = "refs/fetched/"


class Conflict(NamedTuple):
    """A file as it was, and as each side has it. Each is None where there is no such file."""

    path: str
    base: bytes | None
    ours: bytes | None
    theirs: bytes | None


class Remote:
    """The user's own, and this project's branch there."""

    def __init__(self, records: Repository) -> None:
        self._records = records
        self.url, self.branch = records.setting(_URL), records.setting(_BRANCH)

    def remember(self, url: str, branch: str) -> None:
        for name, value in ((_URL, url), (_BRANCH, branch)):
            process.run(self._records, "config", "--", name, value)
        self.url, self.branch = url, branch

    def fetch(self) -> str | None:
        """The branch's tip, or None if there is no such branch. With a pattern, that is no error."""
        pattern = f"+refs/heads/{self.branch}*:{_FETCHED}{self.branch}*"
        if complaint := self._complaint_of("fetch", "--prune", "--no-tags", _REMOTE, pattern):
            cause = (
                f"can't fetch from {without_passwords(self.url or '')}, so nothing was synced:\n{complaint}"
            )
            raise CannotJudge(cause, "handover sync  # once it can be reached; add a URL to correct that")
        tip = process.maybe(self._records, "rev-parse", "-q", "--verify", f"{_FETCHED}{self.branch}")
        process.run(self._records, "update-ref", *((SYNCED, tip) if tip else ("-d", SYNCED)))
        return tip

    def push(self, sha: str) -> str | None:
        """Returns git's complaint, if it fails."""
        complaint = self._complaint_of("push", "--no-follow-tags", _REMOTE, f"{sha}:refs/heads/{self.branch}")
        if not complaint:
            process.run(self._records, "update-ref", SYNCED, sha)
        return complaint

    def _complaint_of(self, command: str, *words: str) -> str | None:
        with paused():  # git may ask for a password
            done = process.act(
                self._records, "-c", "advice.pushUpdateRejected=false", command, "--quiet", *words
            )
        if not done.returncode:
            return None
        said = without_passwords(done.stderr.decode(errors="replace").strip())
        if password := re.search(r"://[^:/]*:(.+)@", self.url or ""):
            said = said.replace(password[1], "***").replace(unquote(password[1]), "***")
        return said or f"git {command} was stopped"


def remotes_of(repository: Repository) -> list[tuple[str, str]]:
    """Each name with each of its URLs, for fetching and for pushing, as git would rewrite them."""
    return re.findall(r"(?m)^(\S+)\t(.+?) \((?:fetch|push)\)", process.text(repository, "remote", "-v"))


def rewritten_url(repository: Repository, url: str) -> str:
    """By any `insteadOf`."""
    return process.text(repository, "ls-remote", "--get-url", "--", url)


def stage_changes(records: Repository, folders: list[str]) -> bool:
    """Those to tracked files, and new files in these folders, but no draft. Returns whether there are any."""
    process.run(records, "reset", "--quiet")
    process.run(records, "add", "--update")
    if there := [folder for folder in folders if os.path.isdir(os.path.join(records.top, folder))]:
        process.run(records, "add", "--", *there)
    return process.maybe(records, "diff-index", "--cached", "--quiet", "HEAD") is None


def commit_staged(records: Repository, message: str) -> None:
    process.run(records, "commit", "--quiet", "-m", message)


def merged(records: Repository, ours: str, theirs: str, resolve: Callable[[Conflict], bytes | None]) -> str:
    """A commit that holds both. No ref or file changes, so a merge is never left unfinished."""
    if records.is_ancestor(theirs, ours):
        return ours
    if records.is_ancestor(ours, theirs):
        return theirs
    options = ("--write-tree", "-z", "--no-messages", "--allow-unrelated-histories")
    done = process.act(records, "-c", "merge.directoryRenames=false", "merge-tree", *options, ours, theirs)
    if done.returncode not in (0, 1) or not done.stdout:
        raise process.GitFailed("merge-tree", done.stderr, done.returncode)
    tree, *rows = filter(None, portable.decoded(done.stdout).split("\0"))
    if rows:
        tree = _with_files(records, tree, {one.path: resolve(one) for one in _conflicts(records, rows)})
    return process.text(
        records, "commit-tree", "-p", ours, "-p", theirs, "-m", "Merge another machine's", tree
    )


def both_sides(records: Repository, conflict: Conflict) -> bytes:
    """Where they differ, each side's lines."""
    with tempfile.TemporaryDirectory(dir=records.git_dir) as folder:
        paths = [os.path.join(folder, name) for name in ("ours", "base", "theirs")]
        for path, data in zip(paths, (conflict.ours, conflict.base, conflict.theirs), strict=True):
            with open(path, "wb") as file:
                file.write(data or b"")
        return process.run(records, "merge-file", "--union", "--stdout", *paths)


def _conflicts(records: Repository, rows: list[str]) -> list[Conflict]:
    stages: dict[str, dict[str, bytes]] = {}
    for row in rows:
        about, _, path = row.partition("\t")
        _, blob, stage = about.split()
        stages.setdefault(path, {})[stage] = process.run(records, "cat-file", "blob", blob)
    return [Conflict(path, *map(versions.get, "123")) for path, versions in stages.items()]


def _with_files(records: Repository, tree: str, files: dict[str, bytes | None]) -> str:
    rows = []
    for path, data in files.items():
        blob = process.run(records, "hash-object", "-w", "--stdin", feed=data or b"").decode().strip()
        rows.append(portable.encoded(f"{'0' if data is None else '100644'} {blob}\t{path}\0"))
    with tempfile.TemporaryDirectory(dir=records.git_dir) as folder:
        index = {"GIT_INDEX_FILE": os.path.join(folder, "index")}
        process.run_with(records, index, "read-tree", tree)
        process.run_with(records, index, "update-index", "-z", "--index-info", feed=b"".join(rows))
        return process.run_with(records, index, "write-tree").decode().strip()
