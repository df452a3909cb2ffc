"""The commits that a squash in progress takes in."""

import re

from handover.git import commit_text, process

_AS_A_SQUASH_LISTS_THEM = ("--pretty=medium", "--no-abbrev-commit", "--no-expand-tabs")


def commits_in(listing: str) -> list[str]:
    return re.findall(r"(?m)^commit ([0-9a-f]{40,})\b", listing)


def listed_again(git_dir: str, listing: str) -> str:
    """Git wrote `listing` in `i18n.logOutputEncoding`, which may have left nothing but the ids."""
    ids = "".join(f"{sha}\n" for sha in commits_in(listing))
    if not ids:
        return listing
    words = (f"--git-dir={git_dir}", "rev-list", "--no-walk=unsorted", "--stdin", *_AS_A_SQUASH_LISTS_THEM)
    return commit_text.decoded(
        process.run(process.Folder(git_dir, is_elsewhere=False), *words, feed=ids.encode())
    )
