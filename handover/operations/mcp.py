"""What `handover mcp` asks, beside the commands that it serves."""

from handover.base.errors import CannotJudge, NoRepository
from handover.git.repository import Repository
from handover.snapshot.project import find_project
from handover.snapshot.reader import open_project


def notes_may_be_on() -> bool:
    """Outside a project, a call may yet name one that has notes."""
    try:
        with open_project() as reader:
            return reader.config.memory is not None
    except (CannotJudge, OSError):
        return True


def project_around(folder: str) -> str | None:
    """The top of its work tree, if that uses handover."""
    try:
        project = find_project(folder)
        return project.code.top if project.is_set_up else None
    except NoRepository:
        return None


def worktrees_around(folder: str) -> list[str]:
    repository = Repository(folder)
    return [repository.top, *(tree.path for tree in repository.worktrees() if repository.is_other(tree))]
