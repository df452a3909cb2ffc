"""Looking for a text in what git holds."""

from collections.abc import Sequence
from contextlib import suppress

from handover.git import process
from handover.git.repository import Repository
from handover.system import portable


def staged_blobs(repository: Repository, heads: list[str], paths: Sequence[str]) -> dict[str, str]:
    """By path, each file that the index has otherwise than HEAD. `heads` is empty before the first commit."""
    [tree] = heads or [process.text(repository, "hash-object", "-t", "tree", "--stdin")]
    words = ("diff-index", "--cached", "-z", "--no-renames", "--no-abbrev", "--diff-filter=AMT", tree)
    rows = portable.decoded(process.run(repository, *words, "--", *paths)).split("\0")
    changes = zip(map(str.split, rows[:-1:2]), rows[1::2], strict=True)
    return {path: fields[3] for fields, path in changes if fields[1].startswith("100")}


def is_in_files(repository: Repository, commits: list[str], folders: Sequence[str], text: str) -> bool:
    with suppress(process.GitFailed):  # which is how git says no
        if commits:
            words = ("grep", "--quiet", "--fixed-strings", "-f", "-", *commits, "--", *folders)
            process.run(repository, *words, feed=f"{text}\n".encode(errors="replace"))
            return True
    return False


def is_in_history(repository: Repository, tips: list[str], folders: Sequence[str], text: str) -> bool:
    """In a message, or in any version of a file. It reads all of history, so it is for rare questions."""
    feed = "".join(f"{tip}\n" for tip in tips).encode()
    searches = (("--fixed-strings", f"--grep={text}"), (f"-S{text}", "--", *folders))
    words = ("log", "-1", "--format=%H", "--no-patch", "--no-textconv", "--stdin")
    return bool(tips) and any(process.run(repository, *words, *search, feed=feed) for search in searches)
