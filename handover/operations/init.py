"""`handover init`."""

from collections.abc import Sequence
from typing import NamedTuple

from handover.base import shell
from handover.base.config import CONFIG_FILE
from handover.base.errors import CannotJudge
from handover.base.results import Inline, TextOnly
from handover.git.refs import default_branch
from handover.install.adopt import write_config
from handover.install.ci_jobs import checked_source, write_job
from handover.install.settings import STYLES, TEAM, commit_holds, set_fields
from handover.install.trial import Trial, try_rules
from handover.operations.install import Installation, install_gates, require_mcp
from handover.snapshot.reader import Reader

_UPGRADE = (
    "Every teammate's clone, the server and the CI job must upgrade handover: "
    "a version that doesn't know `joins` still refuses two heads."
)


class Adoption(NamedTuple):
    installation: Inline[Installation]
    remarks: TextOnly[list[str]]
    trial: TextOnly[Trial | None]
    # Whether a configuration had been committed before.
    was_adopted: TextOnly[bool]
    # None once the configuration is committed, with the settings that were asked for.
    command_to_commit: TextOnly[str | None]

    @property
    def ok(self) -> bool:
        return self.installation.ok


def init(
    *,
    ci: str | None = None,
    source: str | None = None,
    team: bool = False,
    style: str | None = None,
    agents: Sequence[str] = (),
    mcp: bool = False,
) -> Adoption:
    if style and style not in STYLES:
        raise CannotJudge(f"`{style}` is not a style", f"choose from: {', '.join(STYLES)}")
    if mcp:
        require_mcp(agents)
    origin = checked_source(source) if ci else ""
    settings = {**(TEAM if team else {}), **(STYLES[style] if style else {})}
    with Reader() as reader:
        reader.repository.require_work_tree()
        remarks = [write_config(reader) or f"{CONFIG_FILE} is there already"]
        for name, value in settings.items():
            setting = f"`{name}: {value}`" if isinstance(value, str) else f"`{name}` for the style `{style}`"
            remarks.append(f"set {setting}" if set_fields(reader, {name: value}) else f"it has {setting}")
        if team:
            remarks.append(_UPGRADE)
        if ci:
            branch = default_branch(reader.repository, reader.config.default_branch)
            remarks += write_job(reader.repository.top, ci, origin, branch)
        installation = install_gates(reader, agents, mcp=mcp)
        was_adopted = reader.config_is_committed()
        trial = None if style or was_adopted else try_rules(reader)
        is_done = was_adopted and commit_holds(reader, settings)
        return Adoption(installation, remarks, trial, was_adopted, None if is_done else _commit(was_adopted))


def _commit(was_adopted: bool) -> str:
    subject, body = (
        ("handover: configure", "To suit the way that we work.")
        if was_adopted
        else ("handover: adopt", "So that no thread is lost.")
    )
    return shell.chained(
        shell.command("git", "add", shell.from_top(CONFIG_FILE)),
        shell.command("git", "commit", "-m", subject, "-m", body, "-m", "Thread: none"),
    )
