"""The project's private folder: outside the repository, the user's alone, and found again from any clone."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from handover.base.errors import CannotJudge, ReadOnly
from handover.git import walk
from handover.git.repository import Repository
from handover.snapshot.cache import values
from handover.system import disk
from handover.system.locks import locked

_SHORT_HISTORY = 500


@contextmanager
def owner_only() -> Iterator[None]:
    previous = os.umask(0o077)
    try:
        yield
    finally:
        os.umask(previous)


def folder(repository: Repository) -> Path:
    """It may not exist yet."""
    settings = repository.own_settings()
    base = _base(repository, settings)
    return base / _project(repository, base, settings)


def made_folder(repository: Repository) -> Path:
    settings = repository.own_settings()
    base = _base(repository, settings)
    if disk.is_read_only(str(next(folder for folder in (base, *base.parents) if folder.exists()))):
        raise ReadOnly(f"nothing was saved, since the private folder, {base}, can't be written", str(base))
    with owner_only():
        (base / "aliases").mkdir(parents=True, exist_ok=True)
        with locked(base):
            project = _project(repository, base, settings)
            (base / project).mkdir(exist_ok=True)
            (base / project).chmod(0o700)
            for alias in _aliases(repository):
                if not (base / "aliases" / alias).exists():
                    disk.write_file(str(base / "aliases" / alias), project.encode())
            if settings.get("project") != project:
                # If it can be written, this clone keeps its folder even when its root is rewritten.
                repository.try_to_set("handover.project", project)
    return base / project


def _base(repository: Repository, settings: dict[str, str]) -> Path:
    setting = settings.get("privatedir")
    base = Path(setting or platformdirs.user_data_dir("handover", appauthor=False))
    common = Path(repository.common_dir)
    project = [Path(repository.top), common.parent if common.name == ".git" else common]
    if setting:
        project += [Path(tree.path) for tree in repository.worktrees()]
    if not base.is_absolute() or any(base.resolve().is_relative_to(part.resolve()) for part in project):
        cause = f"the private folder, {base}, must be an absolute path outside the repository"
        raise CannotJudge(cause, "git config handover.privateDir /some/other/folder")
    return base


def _project(repository: Repository, base: Path, settings: dict[str, str]) -> str:
    pointer = settings.get("project")
    if pointer and re.fullmatch(r"[0-9a-f]{16}", pointer):
        return pointer
    aliases = _aliases(repository)
    # Two projects may once have had the same remote, so that only serves where the root is unknown.
    known = disk.read_if_there(str(base / "aliases" / aliases[0])) if aliases else None
    return known.decode() if known else aliases[0] if aliases else _digest(repository.common_dir)


def _aliases(repository: Repository) -> list[str]:
    """What another clone would know this project by: its first commit, then its remote."""
    return [_digest(name) for name in (_root(repository), repository.setting("remote.origin.url")) if name]


def _root(repository: Repository) -> str | None:
    if repository.shallow_boundary:
        return None
    line = walk.main_line(repository, _SHORT_HISTORY)
    if len(line) < _SHORT_HISTORY:
        return line[-1] if line else None
    root = values.recall(repository.common_dir, "root")
    if not isinstance(root, str):
        root = walk.root(repository)
        values.keep(repository.common_dir, "root", root)
    return root


def _digest(name: str) -> str:
    return hashlib.sha256(os.fsencode(name)).hexdigest()[:16]
