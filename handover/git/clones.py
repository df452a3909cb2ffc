"""What tells one project's clones from another's. Each is given by its git directory, and may be broken."""

import re
from contextlib import suppress

from handover.git import process


def origin_url(git_dir: str) -> str:
    return _ask(git_dir, "config", "--get", "remote.origin.url")


def remotes(git_dir: str) -> list[tuple[str, str]]:
    """Each name with each of its URLs, for fetching and for pushing, as git would rewrite them."""
    return re.findall(r"(?m)^(\S+)\t(.+?) \((?:fetch|push)\)", _ask(git_dir, "remote", "-v"))


def first_commit(git_dir: str) -> str:
    return _ask(git_dir, "rev-list", "--first-parent", "--max-parents=0", "HEAD", "--")


def _ask(git_dir: str, *words: str) -> str:
    with suppress(process.GitFailed):
        return process.text(process.Folder(git_dir), f"--git-dir={git_dir}", *words)
    return ""
