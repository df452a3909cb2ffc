"""Where a project's records are kept, and which work tree they describe."""

from typing import NamedTuple

from handover.git.repository import Repository


class Project(NamedTuple):
    # The repository that has the configuration, the handovers, the shared notes and the logbook.
    records: Repository
    # The one that the user works in.
    code: Repository

    @property
    def clones(self) -> list[str]:
        """The git directory of each clone that writes in this logbook."""
        return [self.code.common_dir]


def ordinary(repository: Repository) -> Project:
    """A repository that keeps its own records, if it has any."""
    return Project(repository, repository)


def find_project(place: str | Repository = ".") -> Project:
    return ordinary(Repository(place) if isinstance(place, str) else place)
