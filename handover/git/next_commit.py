"""What the commit hooks ask of git. It is on their hot path, so it asks side by side and imports little."""

from __future__ import annotations

import os

from handover.base.config import CONFIG_FILE
from handover.base.errors import CannotJudge
from handover.git import commit_text
from handover.git.quick import ask, ask_later
from handover.system import portable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Answers = Callable[[], list[bytes | None]]


def start_asking() -> Answers:
    """For `NextCommit`. A hook calls it first, so that git works while Python imports the rules."""
    return ask_later(
        ("diff-index", "--cached", "--name-only", "-z", "--no-renames", "HEAD", "--"),
        ("cat-file", "blob", f":{CONFIG_FILE}"),
        (
            "config",
            "-z",
            "--get-regexp",
            r"^(core\.comment(char|string)|commit\.cleanup|i18n\.commitencoding)$",
        ),
    )


class NextCommit:
    def __init__(self, answers: Answers | None = None) -> None:
        paths, self.config_bytes, settings = (answers or start_asking())()
        self.git_dir = _git_dir()
        # None where git can't compare, as before the first commit.
        self.paths = None if paths is None else portable.decoded(paths).split("\0")
        self.comment, self.cleanup = "#", "default"
        self.encoding: str | None = None
        for setting in portable.decoded(settings or b"").split("\0")[:-1]:
            name, _, value = setting.partition("\n")
            if name == "commit.cleanup":
                self.cleanup = value
            elif name == commit_text.SETTING.lower():
                self.encoding = value
            else:
                self.comment = value or "#"
        if self.config_bytes is None and ask(("--no-literal-pathspecs", "ls-files", f":/{CONFIG_FILE}")) != [
            b""
        ]:
            raise CannotJudge(
                f"git cannot read the staged {CONFIG_FILE}", "git fsck  # then fetch or restore what it names"
            )

    @property
    def is_merge(self) -> bool:
        return os.path.exists(os.path.join(self.git_dir, "MERGE_HEAD"))


def _git_dir() -> str:
    """Git runs a hook at the top of the work tree, and sets GIT_DIR unless that is `.git`."""
    usual = os.path.realpath(os.environ.get("GIT_DIR") or ".git")
    if os.path.isfile(os.path.join(usual, "HEAD")):
        return usual
    [answer] = ask(("rev-parse", "--absolute-git-dir"))
    if answer is None:
        raise CannotJudge("this is not a git repository", "run it inside one")
    return portable.decoded(answer).rstrip("\n")


def author_and_last_merge(encoding: str | None) -> tuple[str, str, str | None]:
    """The author's name and address, and HEAD's message if it is a merge."""
    author, head = ask(
        ("var", "GIT_AUTHOR_IDENT"),
        ("rev-list", "--no-commit-header", "--encoding=UTF-8", "--format=%P%n%B", "-1", "HEAD", "--"),
    )
    name, _, rest = commit_text.decoded(author or b"", encoding).partition(" <")
    parents, _, message = commit_text.decoded(head or b"").partition("\n")
    return name, rest.partition(">")[0], message if " " in parents else None


def history_is_shorter_than(limit: int, since: str | None) -> bool:
    exclusion = [f"^{since}"] if since else []
    [length] = ask(
        ("rev-list", "--count", f"--max-count={limit}", "--ignore-missing", "HEAD", *exclusion, "--")
    )
    return length is not None and int(length) < limit
