"""The repository that holds a private project's records. Only this tool commits there."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from handover.git import process
from handover.git.repository import Repository
from handover.system import disk, local_state

BRANCH = "main"
# What the user's own remote had when `sync` last reached it.
SYNCED = "refs/synced"
# Each undoes a setting that the user may have made for all their repositories.
_SETTINGS = {
    **dict.fromkeys(("core.hooksPath", "core.excludesFile", "core.attributesFile"), os.devnull),
    **dict.fromkeys(("core.autocrlf", "core.fsmonitor", "commit.gpgSign", "push.gpgSign"), "false"),
    **dict.fromkeys(("gc.autoDetach", "maintenance.autoDetach"), "false"),
}
_NOBODY = ("handover", "handover@invalid")
# In the git directory, while the files are being brought to a commit: that commit.
_MOVING = f"{local_state.FOLDER}/moving-to"


def create(top: str, files: dict[str, bytes], author: tuple[str, str]) -> None:
    """Its first commit has the same id on every machine, so that any two such repositories can be merged."""
    os.makedirs(top)
    place = process.Folder(top)
    process.run(place, "init", "--quiet", "--template=", "--object-format=sha1", f"--initial-branch={BRANCH}")
    name, email = author if all(author) else _NOBODY
    for setting, value in (_SETTINGS | {"user.name": name, "user.email": email}).items():
        process.run(place, "config", "--", setting, value)
    for path, data in files.items():
        disk.write_file(os.path.join(top, path), data)
    process.run(place, "add", "--", *files)
    who = "{} <{}> 0 +0000".format(*_NOBODY)
    commit = f"tree {process.text(place, 'write-tree')}\nauthor {who}\ncommitter {who}\n\nhandover: begin\n"
    written = process.run(place, "hash-object", "-t", "commit", "-w", "--stdin", feed=commit.encode())
    process.run(place, "update-ref", "HEAD", written.decode().strip())


def move_to(repository: Repository, sha: str) -> None:
    """The branch and the files. The caller has `taken_over`, and has committed every change."""
    disk.write_file(os.path.join(repository.git_dir, _MOVING), sha.encode())
    _finish_move(repository)


def finish_interrupted_move(repository: Repository) -> None:
    """Until then, some of another machine's handovers would pass for drafts, and its notes for edits."""
    if os.path.exists(os.path.join(repository.git_dir, _MOVING)):
        with taken_over(repository):
            _finish_move(repository)


@contextmanager
def taken_over(repository: Repository) -> Iterator[None]:
    """No other command writes handovers or notes meanwhile, so any lock of git's is that of a killed one."""
    from pathlib import Path

    from handover.system.locks import locked

    with locked(repository.top), locked(repository.common_dir):
        for pattern in ("*.lock", "refs/**/*.lock", "reftable/*.lock"):
            for lock in Path(repository.git_dir).glob(pattern):
                lock.unlink(missing_ok=True)
        yield


def _finish_move(repository: Repository) -> None:
    path = os.path.join(repository.git_dir, _MOVING)
    with suppress(FileNotFoundError):  # another command has finished it
        process.run(repository, "reset", "--quiet", "--hard", disk.read_file(path).decode())
        os.unlink(path)
