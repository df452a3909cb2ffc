"""What commits changed, line by line, in a form that a rebase or a squash doesn't alter."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable

from handover.git import process
from handover.git.repository import Repository

# Each option after the first line undoes a setting that a user may have.
_LOG = (
    *("log", "--no-walk", "--stdin", "--no-merges", "--format=%x00%H", "-p", "--unified=0", "--full-index"),
    *("--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-relative", "--no-notes"),
)


def net_lines(
    repository: Repository, shas: Iterable[str], but_not: Iterable[str] = ()
) -> dict[str, Counter[int]]:
    """For each commit, how many more of each line it leaves, by a checksum of the line and its file.

    Files with the names of `but_not` are left out.
    """
    feed = "".join(f"{sha}\n" for sha in shas).encode()
    patches = re.split(rb"(?m)^\0(\w+)$", process.run(repository, *_LOG, feed=feed) if feed else b"")
    endings = tuple(f"/{path.rpartition('/')[2]}".encode() for path in but_not)
    return {
        sha.decode(): _net(patch, endings) for sha, patch in zip(patches[1::2], patches[2::2], strict=True)
    }


def _net(patch: bytes, left_out: tuple[bytes, ...]) -> Counter[int]:
    net: Counter[int] = Counter()
    for file in patch.split(b"\ndiff --git ")[1:]:
        header, _, hunks = file.partition(b"\n@@")
        names = header.partition(b"\n")[0]
        if names.rstrip(b'"').endswith(left_out):
            continue
        place = zlib.crc32(names)
        lines = [(line[:1], words) for line in hunks.split(b"\n") if (words := line[1:].strip())]
        # A file with no lines to show, such as a picture, is known by its blobs.
        blobs = re.search(rb"(?m)^index (\w+)\.\.(\w+)", header) if not hunks else None
        for sign, words in [(b"-", blobs[1]), (b"+", blobs[2])] if blobs else lines:
            if sign in b"+-":
                net[zlib.crc32(words, place)] += 1 if sign == b"+" else -1
    return net
