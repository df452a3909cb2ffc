"""The files under a folder, in a commit, in the index or on disk."""

import os
from collections.abc import Callable

from handover.git import process
from handover.git.repository import Repository
from handover.system import portable

# Stand in a blob's place for a file that must be read from disk, and for a symbolic link.
ON_DISK = "disk:"
LINK = "link:"

_EMPTY_BLOBS = ("e69de29bb2d1d643", "473a0f4c3be8a936")
_LINK_MODE = "120000"
_SUBMODULE_MODE = "160000"
# The mode and stage of a plain file with no conflict.
_ORDINARY = "100644 0"

Files = dict[str, str]


def blob_for(mode: str, blob: str) -> str | None:
    if mode == _LINK_MODE:
        return LINK + blob
    return None if mode in (_SUBMODULE_MODE, "000000") else blob


def in_commit(repository: Repository, sha: str, *paths: str) -> Callable[[], Files]:
    """With no paths, all of them."""
    listing = process.later(repository, "ls-tree", "-r", "-z", sha, "--", *paths)

    def wait() -> Files:
        rows = (row.partition("\t") for row in _rows(listing()))
        return {path: blob for head, _, path in rows if (blob := blob_for(head[:6], head[12:]))}

    return wait


def in_index(repository: Repository, folder: str) -> Callable[[], Files]:
    listing = _index_listing(repository, folder)

    def wait() -> Files:
        files = listing()
        if any(blob.startswith(_EMPTY_BLOBS) for blob in files.values()):
            # `git add -N` leaves an empty blob that no commit would hold.
            only_intended = process.run(
                repository, "diff-files", "--name-only", "-z", "--diff-filter=A", "--", folder
            )
            for path in _rows(only_intended):
                files.pop(path, None)
        return files

    return wait


def in_partial_commit(
    repository: Repository, parents: list[str], only: list[str], folder: str
) -> Callable[[], Files]:
    listings, staged = [in_commit(repository, sha, folder) for sha in parents], in_index(repository, folder)

    def wait() -> Files:
        taken = {path: blob for path, blob in staged().items() if path in only}
        return {path: blob for listing in listings for path, blob in listing().items()} | taken

    return wait


def on_disk(repository: Repository, folder: str) -> Callable[[], Files]:
    """What a sparse checkout leaves off the disk is taken from the index."""
    # The slower of the two starts first.
    changed = process.later(repository, "ls-files", "-z", "--modified", "--others", "--", folder)
    listing = _index_listing(repository, folder)

    def wait() -> Files:
        files = listing()
        for path in _rows(changed()):
            if not os.path.lexists(os.path.join(repository.top, path)):
                files.pop(path, None)
            elif path in files or not os.path.basename(path).startswith((".#", "._")):  # editors' droppings
                files[path] = ON_DISK + path
        return files

    return wait


def _index_listing(repository: Repository, folder: str) -> Callable[[], Files]:
    columns = "--format=%(path)%x00%(objectname)%x00%(objectmode) %(stage)"
    listing = process.later(repository, "ls-files", "-z", columns, "--", folder)

    def wait() -> Files:
        fields = _rows(listing())
        paths, blobs, kinds = fields[0::3], fields[1::3], fields[2::3]
        files = dict(zip(paths, blobs, strict=True))
        for path, kind in zip(paths, kinds, strict=True):
            if kind == _ORDINARY:
                continue
            mode, stage = kind.split()
            if stage == "0" and (blob := blob_for(mode, files[path])):
                files[path] = blob
            elif stage != "0" and os.path.lexists(os.path.join(repository.top, path)):
                files[path] = ON_DISK + path
            else:
                files.pop(path, None)
        return files

    return wait


def is_tracked(repository: Repository, path: str) -> bool:
    return bool(process.run(repository, "ls-files", "--", path))


def is_ignored(repository: Repository, path: str) -> bool:
    """A tracked file never is."""
    return bool(
        process.run(repository, "ls-files", "--others", "--ignored", "--exclude-standard", "--", path)
    )


def ignored_in(repository: Repository, folder: str) -> list[str]:
    words = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", folder)
    return list(_rows(process.run(repository, *words)))


def is_outside_sparse_checkout(repository: Repository, path: str) -> bool:
    """Whether a sparse checkout keeps a tracked file off the disk."""
    return process.run(repository, "ls-files", "-t", "--", path).startswith(b"S")


def edited(repository: Repository, folder: str) -> list[str]:
    """The tracked files that differ from HEAD's."""
    return _rows(process.run(repository, "diff", "--name-only", "-z", "--no-renames", "HEAD", "--", folder))


def uncommitted(repository: Repository, folder: str) -> list[str]:
    """Staged, edited or untracked."""
    words = ("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", folder)
    return [row[3:] for row in _rows(process.run(repository, *words))]


def any_uncommitted(top: str, folder: str) -> Callable[[], bool]:
    """Whether another work tree has changes there. Starts git, and returns what waits for its answer."""
    words = ("status", "--porcelain", "--no-renames", "--untracked-files=normal", "--", folder)
    answer = process.later(process.Folder(top), *words)
    return lambda: bool(answer())


def mentioning(repository: Repository, name: str, *, but: list[str]) -> list[str]:
    """The tracked text files that hold this name, outside the paths in `but`."""
    found = process.maybe(repository, "grep", "--no-color", "-lzIFw", "-e", name) or ""
    return [
        path for path in found.split("\0")[:-1] if not any(f"{path}/".startswith(f"{one}/") for one in but)
    ]


def _rows(output: bytes) -> list[str]:
    return portable.decoded(output).split("\0")[:-1]
