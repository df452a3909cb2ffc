"""The clone's worktrees, each known by a random id, since paths and branch names get reused."""

import os
from contextlib import suppress
from typing import NamedTuple

from handover.git.repository import Repository
from handover.logbook.records import new_id
from handover.snapshot.project import Project
from handover.system import disk, local_state, portable

# In a worktree's own git directory. `hooks/record.sh` makes it too.
ID_FILE = f"{local_state.FOLDER}/worktree"


class KnownWorktree(NamedTuple):
    git_dir: str
    # None for a main worktree that its git directory doesn't lead to.
    top: str | None

    @property
    def id(self) -> str:
        """Until it has one, its git directory stands for that."""
        found = disk.read_if_there(os.path.join(self.git_dir, ID_FILE))
        return (found and found.decode(errors="replace").strip()) or self.git_dir

    def made_id(self) -> str:
        if self.id == self.git_dir:
            path = os.path.join(self.git_dir, ID_FILE)
            disk.write_file(path, f"{new_id()}\n".encode())
        return self.id


def own_worktree(repository: Repository) -> KnownWorktree:
    return KnownWorktree(repository.git_dir, repository.top)


def every_worktree(project: Project) -> list[KnownWorktree]:
    """Those that are still there."""
    found = {git_dir: top for clone in project.clones for git_dir, top in _tops_in(clone).items()}
    if project.code.has_work_tree:
        found[project.code.git_dir] = project.code.top
    return [KnownWorktree(*pair) for pair in found.items()]


def _tops_in(common: str) -> dict[str, str | None]:
    """By git directory. It reads git's own files, since a process would cost every command."""
    found = {common: os.path.dirname(common) if os.path.basename(common) == ".git" else None}
    with suppress(OSError):
        for name in sorted(os.listdir(os.path.join(common, "worktrees"))):
            git_dir = f"{common}/worktrees/{name}"
            pointer = portable.decoded(disk.read_if_there(os.path.join(git_dir, "gitdir")) or b"").rstrip(
                "\n"
            )
            link = os.path.join(git_dir, pointer)
            if pointer and os.path.exists(link):
                found[git_dir] = os.path.realpath(os.path.dirname(link))
            elif os.path.exists(os.path.join(git_dir, "locked")):  # as on a disk that is unplugged
                found[git_dir] = None
    return found
