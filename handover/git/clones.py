"""What tells one project's clones from another's. Each is given by its git directory, and may be broken."""

from contextlib import suppress

from handover.git import process


def origin_url(git_dir: str) -> str:
    return _ask(git_dir, "config", "--get", "remote.origin.url")


def first_commit(git_dir: str) -> str:
    return _ask(git_dir, "rev-list", "--first-parent", "--max-parents=0", "HEAD", "--")


def _ask(git_dir: str, *words: str) -> str:
    with suppress(process.GitFailed):
        return process.text(process.Folder(git_dir), f"--git-dir={git_dir}", *words)
    return ""
