"""`handover init`."""

from collections.abc import Sequence
from typing import NamedTuple

from handover.base import shell
from handover.base.config import CONFIG_FILE
from handover.base.results import Inline, TextOnly
from handover.git.refs import default_branch
from handover.install.adopt import write_config
from handover.install.ci_jobs import checked_source, write_job
from handover.operations.install import Installation, install_gates
from handover.snapshot.reader import Reader

_FIRST_COMMIT = "git commit -m 'handover: adopt' -m 'So that no thread is lost.' -m 'Thread: none'"


class Adoption(NamedTuple):
    installation: Inline[Installation]
    remarks: TextOnly[list[str]]
    # None once the configuration is committed.
    command_to_commit: TextOnly[str | None]

    @property
    def ok(self) -> bool:
        return self.installation.ok


def init(*, ci: str | None = None, source: str | None = None, agents: Sequence[str] = ()) -> Adoption:
    origin = checked_source(source) if ci else ""
    with Reader() as reader:
        reader.repository.require_work_tree()
        remarks = [write_config(reader) or f"{CONFIG_FILE} is there already"]
        if ci:
            branch = default_branch(reader.repository, reader.config.default_branch)
            remarks += write_job(reader.repository.top, ci, origin, branch)
        installation = install_gates(reader, agents)
        commit = shell.chained(shell.command("git", "add", shell.from_top(CONFIG_FILE)), _FIRST_COMMIT)
        return Adoption(installation, remarks, None if reader.config_is_committed() else commit)
