"""Where a project's records are kept, and which work tree they describe."""

import os
from contextlib import suppress
from typing import NamedTuple

from handover.base import shell
from handover.base.config import CONFIG_FILE
from handover.base.errors import CannotJudge, ReadOnly
from handover.git import files, sparse
from handover.git.own_repository import finish_interrupted_move
from handover.git.repository import Repository
from handover.snapshot.cache import values
from handover.snapshot.folder_layout import RECORDS, clones_of
from handover.system import disk


class Project(NamedTuple):
    """In an ordinary project the two are one. A private project's records are in the private folder."""

    # The repository that has the configuration, the handovers, the shared notes and the logbook.
    records: Repository
    # The one that the user works in.
    code: Repository

    @property
    def is_private(self) -> bool:
        return self.records is not self.code

    @property
    def is_set_up(self) -> bool:
        return self.is_private or has_config(self.code)

    @property
    def clones(self) -> list[str]:
        """The git directory of each clone that writes in this logbook."""
        others = clones_of(os.path.dirname(self.records.top)) if self.is_private else []
        return list(dict.fromkeys([self.code.common_dir, *others]))

    def require_writable(self) -> None:
        """A sandbox that is given a repository still guards its `.git`, so it needs the folder above."""
        top = self.records.top
        if self.is_private and disk.is_read_only(self.records.git_dir):
            raise ReadOnly(f"nothing was written, since {top} is read-only", os.path.dirname(top))

    def require_ordinary(self, what: str) -> None:
        if self.is_private:
            raise of_no_use(what)


def of_no_use(what: str) -> CannotJudge:
    cause = f"{what} has no use in a private project, which keeps nothing in this repository"
    return CannotJudge(cause, "handover init --share  # only if you want to commit handovers here")


def way_to_private(repository: Repository) -> str | None:
    """The command for a project that has a configuration. None once git tracks that."""
    if files.is_tracked(repository, CONFIG_FILE):
        return None
    removal = shell.command("rm", os.path.join(repository.top, CONFIG_FILE))
    return shell.chained("handover uninstall", removal, "handover init --private")


def ordinary(repository: Repository) -> Project:
    """A repository that keeps its own records, if it has any."""
    return Project(repository, repository)


def find_project(place: str | Repository = ".") -> Project:
    """A configuration in the work tree wins over private records."""
    code = Repository(place) if isinstance(place, str) else place
    if not code.has_work_tree or os.path.lexists(os.path.join(code.top, CONFIG_FILE)):
        return ordinary(code)
    private = private_project(code)
    return private if private and not _is_left_out(code) else ordinary(code)


def has_config(repository: Repository) -> bool:
    """In its work tree, or left out of that by a sparse checkout."""
    on_disk = os.path.lexists(os.path.join(repository.top, CONFIG_FILE))
    return on_disk or _is_left_out(repository)


def _is_left_out(repository: Repository) -> bool:
    may_be = repository.has_work_tree and sparse.may_be_sparse(repository)
    return may_be and files.is_outside_sparse_checkout(repository, CONFIG_FILE)


def private_project(code: Repository) -> Project | None:
    """Where its records are is remembered for as long as the clone's settings stay as they are."""
    known = values.load(code.common_dir, RECORDS)
    if isinstance(known, tuple) and known[0] == settings_stamp(code) and os.path.isdir(known[1]):
        top: str | None = known[1]
    else:
        top = _look_for_records(code)
    if top is None:
        return None
    records = Repository.made_at(top)
    finish_interrupted_move(records)
    return Project(records, code)


def _look_for_records(code: Repository) -> str | None:
    from handover.snapshot import private

    try:
        folder = private.holding(code, RECORDS)
    except CannotJudge:  # there can be no private folder, as when the work tree is the home folder
        return None
    if folder is None:
        return None
    top = (folder / RECORDS).resolve().as_posix()
    with suppress(CannotJudge, OSError):
        if values.writable:
            private.made_folder(code)  # so that the other clones see this one's worktrees
            values.save(code.common_dir, RECORDS, (settings_stamp(code), top))
    return top


def settings_stamp(code: Repository) -> tuple[int, int, int]:
    """It changes whenever the clone's own git settings do."""
    status = os.stat(os.path.join(code.common_dir, "config"))
    return status.st_ino, status.st_size, status.st_mtime_ns
