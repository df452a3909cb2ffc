"""What `handover mcp` asks, beside the commands that it serves."""

import os

from handover.base.config import CONFIG_FILE
from handover.base.errors import CannotJudge, NoRepository
from handover.git.repository import Repository
from handover.snapshot.reader import Reader


def notes_may_be_on() -> bool:
    """Outside a project, a call may yet name one that has notes."""
    try:
        with Reader() as reader:
            return reader.config.memory is not None
    except (CannotJudge, OSError):
        return True


def project_around(folder: str) -> str | None:
    """The top of its work tree, if that has a configuration."""
    try:
        with Reader(folder) as reader:
            top = reader.repository.top
            return top if os.path.lexists(os.path.join(top, CONFIG_FILE)) or reader.config_at("") else None
    except NoRepository:
        return None


def worktrees_around(folder: str) -> list[str]:
    repository = Repository(folder)
    return [repository.top, *(tree.path for tree in repository.worktrees() if repository.is_other(tree))]
