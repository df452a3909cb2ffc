"""What the tool asks of a forge. The defaults suit one that has only a plain job."""

import os
from pathlib import Path

from handover.base.findings import Finding
from handover.forges.shared.events import CiEvent, Clone

# A file in `hooks/`, and the values for its own placeholders.
Template = tuple[str, dict[str, str]]


class Forge:
    # The variable that its runner sets.
    variable: str
    # Where its job goes, and patterns for every file that may hold one.
    job_file: str
    job_patterns: tuple[str, ...] = ()
    # How a job shows that it fetches all history, and how to make it do so.
    whole_history: str
    how_to_fetch_history: str
    # What `init` tells whoever sets it up.
    advice = ""
    # Whether history may not show that a commit came through a request, so that a setting must.
    squashes_without_a_sign = False
    # A pattern for its hosts' names, and the paths below a project's page.
    hosts: str
    commit_page = "commit/{}"
    request_page: str

    @property
    def name(self) -> str:
        return type(self).__module__.rpartition(".")[2]

    @property
    def is_running(self) -> bool:
        return os.environ.get(self.variable, "") not in ("", "false")

    def event(self, clone: Clone) -> CiEvent | None:
        """None if there is nothing to judge, as for a tag."""
        raise NotImplementedError

    def job_path(self, top: Path) -> str:
        return self.job_file

    def templates(self, path: str) -> list[Template]:
        return [(f"hooks/ci-{self.name}.yml", {})]

    def files_to_commit(self, path: str) -> list[str]:
        return [path]

    def is_shared(self, path: str) -> bool:
        """Whether the user's other jobs may stand in that file too."""
        return False

    def still_to_do(self, top: Path, path: str) -> str | None:
        """What the user must do before the job in that file runs."""
        return None

    def annotated(self, findings: list[Finding]) -> tuple[list[str], list[str]]:
        """The lines to print before the findings, and after them."""
        return [], []

    def summary_file(self) -> tuple[str, int] | None:
        """The file that it shows on the run's page, and how many bytes that may have."""
        return None

    def hook_slot(self, folder: Path, name: str) -> Path | None:
        """Where a server's hook is safe, if this forge manages that folder of hooks."""
        return None
