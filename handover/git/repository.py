"""One repository: where it is, its settings, and what it is in the middle of."""

import os
import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from handover.base import shell
from handover.base.errors import CannotJudge, NoRepository
from handover.base.text import require_utf8
from handover.git import commit_text, process
from handover.git.process import GitFailed


class Worktree(NamedTuple):
    path: str
    head: str | None
    branch: str | None

    @property
    def exists(self) -> bool:
        return os.path.exists(os.path.join(self.path, ".git"))


class Whereabouts(NamedTuple):
    """Where a command made its change."""

    worktree: str
    # None where HEAD is detached.
    branch: str | None


class Repository:
    def __init__(self, path: str = ".", *, is_elsewhere: bool = False) -> None:
        self.top, self.is_elsewhere = path, is_elsewhere
        asked = ("--git-dir", "--git-common-dir", "--is-inside-work-tree", "--show-cdup")
        try:
            answer = process.text(self, "rev-parse", "--path-format=absolute", *asked).split("\n")
        except GitFailed as error:
            raise _cannot_open(path, error) from None
        self.git_dir, self.common_dir = answer[:2]
        self.has_work_tree = answer[2] == "true"
        # Where git runs. Without a work tree, that is the git directory.
        self.top = (
            os.path.realpath(os.path.join(path, "".join(answer[3:]))) if self.has_work_tree else self.git_dir
        )

    @classmethod
    def made_at(cls, top: str) -> "Repository":
        """One that this tool made, so that git need not be asked where its parts are."""
        repository = cls.__new__(cls)
        repository.top, repository.has_work_tree, repository.is_elsewhere = top, True, True
        repository.git_dir = repository.common_dir = f"{top}/.git"
        return repository

    def shown(self, path: str) -> str:
        """A path from the top, as the user can find it."""
        return f"{self.top}/{path}" if self.is_elsewhere else path

    def require_work_tree(self) -> None:
        if not self.has_work_tree:
            raise CannotJudge("there is no work tree here", "run it in a clone, outside .git")

    def setting(self, name: str) -> str | None:
        return process.maybe(self, "config", "--get", name)

    def own_settings(self) -> dict[str, str]:
        """All in the section `handover`, by their names in lower case, and origin's URL. `~` is expanded."""
        rows = (
            process.maybe(
                self, "config", "--type=path", "-z", "--get-regexp", r"^(handover\.|remote\.origin\.url$)"
            )
            or ""
        )
        return dict(row.removeprefix("handover.").partition("\n")[::2] for row in rows.split("\0"))

    def try_to_set(self, name: str, value: str) -> None:
        """In this clone's own settings, if they can be written."""
        process.act(self, "config", "--local", name, value)

    def has_state(self, name: str) -> bool:
        return os.path.exists(os.path.join(self.git_dir, name))

    def state_file(self, name: str) -> str | None:
        if not self.has_state(name):
            return None
        with open(os.path.join(self.git_dir, name), encoding="utf-8", errors="replace", newline="") as file:
            return file.read()

    @cached_property
    def shallow_boundary(self) -> frozenset[str]:
        try:
            with open(os.path.join(self.common_dir, "shallow"), encoding="ascii") as file:
                return frozenset(file.read().split())
        except FileNotFoundError:
            return frozenset()

    @cached_property
    def branch(self) -> str | None:
        ref = process.maybe(self, "symbolic-ref", "-q", "HEAD")
        return ref.removeprefix("refs/heads/") if ref else None

    @property
    def whereabouts(self) -> Whereabouts:
        return Whereabouts(self.top, self.branch)

    def author(self) -> tuple[str, str]:
        """The name and address that a commit made now would bear."""
        return self.author_later()()

    def author_later(self) -> Callable[[], tuple[str, str]]:
        """Starts git now, and returns the wait for `author`."""
        answer = process.later(self, "var", "GIT_AUTHOR_IDENT")

        def wait() -> tuple[str, str]:
            try:
                data = answer()
            except GitFailed:  # git doesn't know who the user is
                data = b""
            encoding = None if data.isascii() else self.setting(commit_text.SETTING)
            identity = commit_text.decoded(data, encoding, "surrogateescape")
            mend = "git config user.name 'Your Name'  # in a UTF-8 terminal; likewise user.email"
            name, _, rest = require_utf8(identity, "your name or address in git", mend).partition(" <")
            return name, rest.partition(">")[0]

        return wait

    def worktrees(self) -> list[Worktree]:
        """All that git knows, this one and deleted ones too."""
        return _worktrees(self)

    @property
    def has_other_worktrees(self) -> bool:
        """Or had, until one was deleted without git."""
        return os.path.isdir(os.path.join(self.common_dir, "worktrees"))

    def is_other(self, worktree: Worktree) -> bool:
        """Whether it is still there, and is not this one."""
        return worktree.exists and not os.path.samefile(worktree.path, self.top)

    def is_ancestor(self, earlier: str, later: str) -> bool:
        return process.maybe(self, "merge-base", "--is-ancestor", earlier, later) is not None

    def merge_bases(self, one: str, other: str) -> list[str]:
        return (process.maybe(self, "merge-base", "--all", one, other) or "").split()


def _is_bare_folder(path: str) -> bool:
    return all(os.path.exists(os.path.join(path, name)) for name in ("HEAD", "objects", "refs"))


def open_for_set_up(*, server: bool = False) -> Repository:
    """For installing, checking and removing hooks. Beside a bare clone's worktrees, it is the first of those.

    Git may refuse a bare repository that it only comes upon, so a server's is named to it.
    """
    if server and _is_bare_folder(os.curdir):
        os.environ.setdefault("GIT_DIR", os.getcwd())
    repository = Repository()
    if server or repository.has_work_tree:
        return repository
    trees = [tree for tree in worktrees_of(repository.git_dir) if tree.exists]
    return Repository(trees[0].path, is_elsewhere="GIT_DIR" in os.environ) if trees else repository


def worktrees_of(git_dir: str) -> list[Worktree]:
    """Those of any clone."""
    return _worktrees(process.Folder(git_dir), f"--git-dir={git_dir}")


def _worktrees(place: process.GitFolder, *options: str) -> list[Worktree]:
    found = []
    for record in process.text(place, *options, "worktree", "list", "--porcelain", "-z").split("\0\0")[:-1]:
        fields = dict(row.partition(" ")[::2] for row in record.split("\0"))
        head, branch = fields.get("HEAD", ""), fields.get("branch")
        name = branch and branch.removeprefix("refs/heads/")
        found.append(Worktree(fields["worktree"], head if head.strip("0") else None, name))
    return found


def _cannot_open(path: str, error: GitFailed) -> CannotJudge:
    """Git's words may be translated, so only the command in them is read."""
    said = error.said.removeprefix("fatal: ")
    if trusting := re.search(r"git config --global --add safe\.directory .*", said):
        return CannotJudge(said.partition("\n")[0], f"if you trust its owner: {trusting[0]}")
    from pathlib import Path

    place = Path(path).resolve()
    for folder in (place, *place.parents):
        if "safe.bareRepository" in said and _is_bare_folder(str(folder)):
            return CannotJudge(
                said, f"GIT_DIR={shell.command(folder)} handover doctor  # or any other command"
            )
        if any(os.path.lexists(folder / name) for name in (".git", "HEAD")):
            return CannotJudge(said, error.mend)
        if os.path.isdir(folder / ".jj"):
            return CannotJudge("jj hides this repository from git", "jj git colocation enable")
    return NoRepository(said, "run it inside a git repository, or make one: git init")
