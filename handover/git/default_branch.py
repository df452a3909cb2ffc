"""The one answer to which branch is the default, and where it is."""

from collections.abc import Callable
from functools import cached_property

from handover.base.config import USUAL_BRANCHES
from handover.git import process, refs
from handover.git.refs import Branch
from handover.git.repository import Repository

# In a fork's clone, `upstream` is the project itself, and `origin` is often left behind.
_FIRST_REMOTES = ("upstream", "origin")


class DefaultBranch:
    """`announced` is what a CI service says."""

    def __init__(self, repository: Repository, configured: str | None, announced: str | None = None) -> None:
        self._repository, self._announced = repository, announced
        # Whoever has asked git for every branch sets this, so that git is not asked again.
        self.listing: Callable[[], list[Branch]] | None = None
        self.configured = configured
        self._alike: dict[str, list[Branch]] = {}

    @cached_property
    def name(self) -> str:
        """The configuration's, unless that branch has been renamed since."""
        configured = self.configured
        if configured and any(one.is_local for one in self._named(configured)):
            return configured
        head = self._announced or self._head_elsewhere()
        # After a rename from master to main, the old name stays among the remote's until a prune.
        is_usual_rename = head in USUAL_BRANCHES and configured in USUAL_BRANCHES
        if configured and self._named(configured) and not (head and is_usual_rename and self._named(head)):
            return configured
        if head and not configured:
            return head
        usual = [name for name in (self._repository.setting("init.defaultBranch"), *USUAL_BRANCHES) if name]
        current = self._repository.branch
        if current in usual and not configured:
            return current
        misspelt = [one.name for one in self._like(configured or "") if one.name != configured]
        likely = [*misspelt, head, *usual]
        return next((name for name in likely if name and self._named(name)), configured or current or "main")

    @property
    def is_renamed(self) -> bool:
        return bool(self.configured) and self.configured != self.name

    @property
    def about_the_rename(self) -> str:
        return f"`default_branch` is `{self.configured}`, but the branch is called `{self.name}`"

    @cached_property
    def local(self) -> Branch | None:
        return next((one for one in self._named(self.name) if one.is_local), None)

    @cached_property
    def remote(self) -> list[Branch]:
        """The likeliest to be up to date comes first."""
        found = [one for one in self._named(self.name) if not one.is_local]
        return sorted(found, key=lambda one: _preference(one.shown.partition("/")[0]))

    @property
    def everywhere(self) -> list[Branch]:
        """The remotes' come first, since a clone's own is often left behind."""
        return [*self.remote, *filter(None, [self.local])]

    def _named(self, name: str) -> list[Branch]:
        return [one for one in self._like(name) if one.name == name]

    def _like(self, name: str) -> list[Branch]:
        """In any letter case."""
        if name and name not in self._alike:
            listed = (self.listing or refs.branches(self._repository, like=name))()
            self._alike[name] = [one for one in listed if one.name.lower() == name.lower()]
        return self._alike.get(name, [])

    def _head_elsewhere(self) -> str | None:
        """What a remote's HEAD names or, for a bare repository and its worktrees, its own."""
        repository = self._repository
        if not repository.has_work_tree:
            return repository.branch
        rows = process.text(repository, "for-each-ref", "--format=%(symref:lstrip=2)", "refs/remotes/*/HEAD")
        if heads := [row.split("/", 1) for row in rows.split() if "/" in row]:
            return min(heads, key=lambda head: _preference(head[0]))[1]
        shared = ("--git-dir", repository.common_dir)
        if process.maybe(repository, *shared, "rev-parse", "--is-bare-repository") == "true":
            return process.maybe(repository, *shared, "symbolic-ref", "-q", "--short", "HEAD")
        return None


def _preference(remote: str) -> int:
    return _FIRST_REMOTES.index(remote) if remote in _FIRST_REMOTES else len(_FIRST_REMOTES)
