"""The project's private folder: outside the repository, and shared only by clones of one origin."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import platformdirs

from handover.base import shell
from handover.base.errors import CannotJudge, ReadOnly
from handover.git import clones
from handover.git.repository import Repository
from handover.git.urls import plain_url
from handover.snapshot.cache import values
from handover.snapshot.folder_layout import CLONES, clones_of
from handover.system import disk, portable
from handover.system.locks import locked

HOW_TO_MOVE = "git config handover.privateDir /some/other/folder"

_ID = re.compile(r"[0-9a-f]{16}")
# Beside the folders: a file for each origin, which names its folder.
_ALIASES = "aliases"
# The name of a folder that is never made, for a clone that has none yet.
_NONE = "none"


@contextmanager
def owner_only() -> Iterator[None]:
    previous = os.umask(0o077)
    try:
        yield
    finally:
        os.umask(previous)


def folder(repository: Repository) -> Path:
    """It may not exist."""
    clone = _Clone(repository)
    return clone.base / (clone.project() or _NONE)


def made_folder(repository: Repository) -> Path:
    clone = _Clone(repository)
    base = clone.base
    if disk.is_read_only(str(next(folder for folder in (base, *base.parents) if folder.exists()))):
        raise ReadOnly(f"nothing was saved, since the private folder, {base}, can't be written", str(base))
    with owner_only():
        (base / _ALIASES).mkdir(parents=True, exist_ok=True)
        with locked(base):
            project = clone.project() or os.urandom(8).hex()
            (base / project).mkdir(exist_ok=True)
            (base / project).chmod(0o700)
            clone.register(project)
    return base / project


def holding(repository: Repository, name: str) -> Path | None:
    """The project's folder, if it has something of that name. Any repository may be asked, so it is quick."""
    clone = _Clone(repository)
    if not (clone.origin or "project" in clone.settings) or not any(clone.base.glob(f"*/{name}")):
        return None
    found = clone.base / (clone.project() or _NONE)
    return found if (found / name).exists() else None


def related_folders(repository: Repository) -> Iterator[tuple[Path, str]]:
    """Those that may be this project's too, each with the command that makes it this clone's."""
    clone, root = _Clone(repository), clones.first_commit(repository.common_dir)
    # Earlier releases knew a folder by the first commit.
    likely = {clone.settings.get("project"), root and clone.alias(root)}
    for other in sorted(clone.base.glob("*")):
        if _ID.fullmatch(other.name) and other.name != clone.project():
            is_related = other.name in likely or any(
                (clone.origin and _origin_of(git_dir) == clone.origin)
                or (root and clones.first_commit(git_dir) == root)
                for git_dir in clones_of(str(other))
            )
            if is_related:
                setting = shell.command("git", "config", "handover.project", other.name)
                yield other, shell.chained(setting, "git config handover.origin ''")


class _Clone:
    """`handover.project` names the folder that it has used, and `handover.origin` the origin that it had."""

    def __init__(self, repository: Repository) -> None:
        self._repository, self.settings = repository, repository.own_settings()
        self._url = self.settings.get("remote.origin.url", "")
        self.origin = plain_url(self._url, repository.common_dir)
        self.base = _base(repository, self.settings)

    def project(self) -> str | None:
        used = self.settings.get("project", "")
        is_moved = self.settings.get("origin") not in (None, "", _digest(self.origin))
        if _ID.fullmatch(used) and not (is_moved and self._origins_in(used) - {self.origin}):
            return used
        # Earlier releases knew an origin by its URL as it was spelt.
        for found in map(self.alias, [self.origin, self._url] if self.origin else [self._place]):
            # The clones that made it may have been started from this origin, and then given their own.
            if found and found != used and self.origin in (self._origins_in(found) or {self.origin}):
                return found
        return None

    def register(self, project: str) -> None:
        git_dir = self._repository.common_dir
        _write(self.base / project / CLONES / _digest(git_dir), git_dir)
        _write(self.base / _ALIASES / _digest(self.origin or self._place), project)
        for name, value in (("project", project), ("origin", _digest(self.origin))):
            if self.settings.get(name) != value:
                self._repository.try_to_set(f"handover.{name}", value)

    def alias(self, name: str) -> str | None:
        found = (disk.read_if_there(str(self.base / _ALIASES / _digest(name))) or b"").decode(
            errors="replace"
        )
        return found if _ID.fullmatch(found) else None

    @cached_property
    def _place(self) -> str:
        """For one with no origin whose settings can't be written. Another project may later have its path."""
        git_dir = self._repository.common_dir
        return f"{git_dir} {self._first_commit()}"

    def _first_commit(self) -> str:
        git_dir = self._repository.common_dir
        root = values.load(git_dir, "root")
        if not isinstance(root, str) and (root := clones.first_commit(git_dir)):
            values.save(git_dir, "root", root)
        return str(root)

    def _origins_in(self, project: str) -> set[str]:
        """Those that the folder's other clones have now."""
        others = set(clones_of(str(self.base / project))) - {self._repository.common_dir}
        return set(map(_origin_of, others))


def _origin_of(git_dir: str) -> str:
    return plain_url(clones.origin_url(git_dir), git_dir)


def _write(path: Path, text: str) -> None:
    if disk.read_if_there(str(path)) != portable.encoded(text):
        disk.write_file(str(path), portable.encoded(text))


def _base(repository: Repository, settings: dict[str, str]) -> Path:
    setting = settings.get("privatedir")
    base = Path(setting or platformdirs.user_data_dir("handover", appauthor=False))
    common = Path(repository.common_dir)
    project = [Path(repository.top), common.parent if common.name == ".git" else common]
    if setting:
        project += [Path(tree.path) for tree in repository.worktrees()]
    if not base.is_absolute() or any(base.resolve().is_relative_to(part.resolve()) for part in project):
        cause = f"the private folder, {base}, must be an absolute path outside the repository"
        raise CannotJudge(cause, HOW_TO_MOVE)
    return base


def _digest(name: str) -> str:
    return hashlib.sha256(os.fsencode(name)).hexdigest()[:16]
