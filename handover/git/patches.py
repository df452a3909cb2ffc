"""Whether commits make the same change, and whether a merge would make any. Nothing here fetches."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress

from handover.git import process
from handover.git.objects import Objects
from handover.git.process import GitFailed
from handover.git.repository import Repository
from handover.system import portable

# Each option after the first line undoes a setting that a user may have.
_LOG = (
    *("log", "--no-walk", "--stdin", "--no-merges", "--format=%x00%H", "-p", "--unified=0", "--full-index"),
    *("--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-relative", "--no-notes"),
    "--inter-hunk-context=0",
)
_MERGE = ("merge-tree", "--stdin", "--no-messages", "--name-only", "--allow-unrelated-histories")


def patch_ids(repository: Repository, shas: Iterable[str]) -> dict[str, bytes]:
    """Equal for two commits with the same patch. An empty commit has none, nor one whose files are absent."""
    feed = "".join(f"{sha}\n" for sha in shas).encode()
    try:
        output = process.run_with(repository, process.OFFLINE, *_LOG, feed=feed) if feed else b""
    except GitFailed:
        return {}
    parts = re.split(rb"(?m)^\0(\w+)$", output)
    patches = zip(parts[1::2], parts[2::2], strict=True)
    return {sha.decode(): _normalised(patch) for sha, patch in patches if patch.strip()}


def _normalised(patch: bytes) -> bytes:
    """Without line numbers and blobs, which a rebase changes. A binary file has only its blobs to go by."""
    files = patch.rstrip(b"\n").split(b"\ndiff --git ")[1:]
    kept = (re.sub(rb"(?m)^(?:index |@@ ).*\n", b"", file) if b"\n@@ " in file else file for file in files)
    return b"\0".join(kept)


def noop_merges(
    repository: Repository, objects: Objects, pairs: list[tuple[str, str]]
) -> set[tuple[str, str]]:
    """Those pairs in which merging the second commit into the first would change nothing."""
    if not pairs:
        return set()
    import tempfile

    # A merge writes objects. With no work tree, no `merge=ours` attribute can make a change vanish.
    with suppress(OSError), tempfile.TemporaryDirectory() as scratch:
        os.makedirs(os.path.join(scratch, "objects", "info"))
        with open(os.path.join(scratch, "objects", "info", "alternates"), "wb") as file:
            file.write(portable.encoded(os.path.join(repository.common_dir, "objects")))
        variables = process.OFFLINE | {
            "GIT_DIR": repository.git_dir,
            "GIT_WORK_TREE": scratch,
            "GIT_INDEX_FILE": os.path.join(scratch, "index"),
            "GIT_OBJECT_DIRECTORY": os.path.join(scratch, "objects"),
        }
        trees = _merged_trees(process.Folder(scratch, is_elsewhere=False), variables, pairs)
        return {pair for pair, tree in trees.items() if tree == objects.tree_of(pair[0])}
    return set()


def _merged_trees(
    place: process.GitFolder, variables: dict[str, str], pairs: list[tuple[str, str]]
) -> dict[tuple[str, str], str]:
    """Only of the merges that are clean."""
    feed = "".join(f"{into} {other}\n" for into, other in pairs).encode()
    try:
        output = process.run_with(place, variables, *_MERGE, feed=feed)
    except GitFailed:  # at a file that a partial clone lacks, which must not cost the other answers
        if len(pairs) == 1:
            return {}
        half = len(pairs) // 2
        return _merged_trees(place, variables, pairs[:half]) | _merged_trees(place, variables, pairs[half:])
    answers = (answer.split(b"\0") for answer in output.split(b"\0\0"))
    return {
        pair: fields[1].decode() for pair, fields in zip(pairs, answers, strict=False) if fields[0] == b"1"
    }


def paths_between(repository: Repository, old: str, new: str) -> list[str]:
    """Those in which two commits differ."""
    names = process.run(repository, "diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new)
    return portable.decoded(names).split("\0")[:-1]
