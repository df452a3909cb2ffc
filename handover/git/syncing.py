"""Fetching, merging and pushing a private project's records. This is the tool's only use of the network."""

import os
import re
import tempfile
from collections.abc import Callable
from functools import partial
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
    # Not by `merge-tree`, which takes any two short notes for a rename, and mixes them.
    base = next(iter(records.merge_bases(ours, theirs)), None) or process.text(records, "mktree")
    with tempfile.TemporaryDirectory(dir=records.git_dir) as folder:
        git = partial(process.run_with, records, {"GIT_INDEX_FILE": os.path.join(folder, "index")})
        git("read-tree", "-m", "-i", "--aggressive", base, ours, theirs)
        rows = portable.decoded(git("ls-files", "-z", "--unmerged")).split("\0")[:-1]
        entries = [_index_entry(records, one.path, resolve(one)) for one in _conflicts(records, rows)]
        git("update-index", "-z", "--index-info", feed=b"".join(entries))
        tree = git("write-tree").decode().strip()
    return process.text(
        records, "commit-tree", "-p", ours, "-p", theirs, "-m", "Merge another machine's", tree
    )


def merged_lines(records: Repository, conflict: Conflict, *, keep_both: bool = False) -> bytes | None:
    """None if both sides changed the same lines, unless it is to `keep_both`."""
    with tempfile.TemporaryDirectory(dir=records.git_dir) as folder:
        paths = [os.path.join(folder, name) for name in ("ours", "base", "theirs")]
        for path, data in zip(paths, (conflict.ours, conflict.base, conflict.theirs), strict=True):
            with open(path, "wb") as file:
                file.write(data or b"")
        if keep_both:
            return process.run(records, "merge-file", "--union", "--stdout", *paths)
        done = process.act(records, "merge-file", "--stdout", *paths)
        return None if done.returncode else done.stdout


def _conflicts(records: Repository, rows: list[str]) -> list[Conflict]:
    stages: dict[str, dict[str, bytes]] = {}
    for row in rows:
        about, _, path = row.partition("\t")
        _, blob, stage = about.split()
        stages.setdefault(path, {})[stage] = process.run(records, "cat-file", "blob", blob)
    return [Conflict(path, *map(versions.get, "123")) for path, versions in stages.items()]


def _index_entry(records: Repository, path: str, data: bytes | None) -> bytes:
    """None removes the file."""
    blob = process.run(records, "hash-object", "-w", "--stdin", feed=data or b"").decode().strip()
    return portable.encoded(f"{'0' if data is None else '100644'} {blob}\t{path}\0")
