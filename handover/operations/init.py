"""`handover init`."""

from collections.abc import Sequence
from typing import NamedTuple

from handover.base import shell
from handover.base.config import CONFIG_FILE
from handover.base.errors import CannotJudge
from handover.base.results import Inline, TextOnly
from handover.forges import every_forge
from handover.git.repository import Repository
from handover.git.work_tree import status
from handover.install import ci_source
from handover.install.adopt import write_config
from handover.install.ci_jobs import write_job, written_job
from handover.install.private_project import make_private, retire
from handover.install.settings import PULL_REQUESTS, STYLES, commit_holds, set_fields
from handover.install.trial import Trial, try_rules
from handover.operations import sharing
from handover.operations.install import Installation, agents_set_up, git_hooks, installation, require_mcp
from handover.snapshot import registry
from handover.snapshot.project import find_project, of_no_use, ordinary, private_project
from handover.snapshot.reader import Reader


class Adoption(NamedTuple):
    installation: Inline[Installation]
    remarks: TextOnly[list[str]]
    trial: TextOnly[Trial | None]
    # Whether a configuration had been committed before.
    was_adopted: TextOnly[bool]
    # None once the configuration is committed, with the settings and the job that were asked for.
    command_to_commit: TextOnly[str | None]

    @property
    def ok(self) -> bool:
        return self.installation.ok


def init(
    *,
    ci: str | None = None,
    source: str | None = None,
    pull_requests: bool = False,
    style: str | None = None,
    agents: Sequence[str] = (),
    mcp: bool = False,
    private: bool = False,
    share: bool = False,
) -> Adoption:
    """A project that is private stays so, unless it is to be shared."""
    if style and style not in STYLES:
        raise CannotJudge(f"`{style}` is not a style", f"choose from: {', '.join(STYLES)}")
    if mcp:
        require_mcp(agents)
    code = Repository()
    if private or (find_project(code).is_private and not share):
        for flag, given in (("--ci", ci), ("--pull-requests", pull_requests), ("--style", style)):
            if given:
                raise of_no_use(flag)
        return _init_private(code, agents, mcp)
    records = private_project(code) if share else None
    if share and not records:
        raise CannotJudge("this project is not private, so there is nothing to share", "handover init")
    threads, left_private = sharing.threads_to_share(records) if records else ([], [])
    origin = ci_source.choose(source) if ci else None
    pull_requests = pull_requests or bool(ci and every_forge()[ci].squashes_without_a_sign)
    settings = {**(PULL_REQUESTS if pull_requests else {}), **(STYLES[style] if style else {})}
    with Reader(ordinary(code)) as reader, agents_set_up(reader.repository, agents, mcp=mcp) as agent_hooks:
        reader.repository.require_work_tree()
        remarks = write_config(reader) or [f"{CONFIG_FILE} is there already"]
        default = reader.default_branch
        if default.is_renamed:
            settings["default_branch"] = default.name
            ci = ci or written_job(reader.repository.top)
        for name, value in settings.items():
            setting = f"`{name}: {value}`" if isinstance(value, str) else f"`{name}` for the style `{style}`"
            remarks.append(f"set {setting}" if set_fields(reader, {name: value}) else f"it has {setting}")
        was_adopted = reader.config_is_committed()
        job_files = []
        if ci:
            job = write_job(reader.repository.top, ci, origin or ci_source.choose(None), default.name)
            remarks += [*job.remarks, *filter(None, [every_forge()[ci].advice])]
            job_files = job.paths if any(_is_uncommitted(reader, path) for path in job.paths) else []
        if records:
            remarks += [*sharing.bring_in(reader, threads), *left_private]
            kept = shell.command("handover", "-C", retire(records), "log")
            remarks.append(f"the earlier handovers and the notes stay private. To read them: {kept}")
        installed = installation(git_hooks(reader), agent_hooks)
        registry.add(reader.project)
        trial = None if style or was_adopted else try_rules(reader)
        is_done = was_adopted and commit_holds(reader, settings) and not job_files
        commit = None if is_done else _commit(was_adopted, [CONFIG_FILE, *job_files])
        return Adoption(installed, remarks, trial, was_adopted, commit)


def _init_private(code: Repository, agents: Sequence[str], mcp: bool) -> Adoption:
    with agents_set_up(None, agents, mcp=mcp) as agent_hooks:
        is_new = not find_project(code).is_private
        project = make_private(code)
        registry.add(project)
        remarks = [
            f"this project is private: its handovers are kept in {project.records.top}",
            "there is nothing to commit. To fetch them from another machine: handover sync URL",
        ]
        if is_new and (threads := sharing.threads_left_in(code)):
            with Reader(project) as reader:
                remarks += sharing.bring_in(reader, threads)
        return Adoption(installation(None, agent_hooks), remarks, None, False, None)


def _is_uncommitted(reader: Reader, path: str) -> bool:
    return not reader.objects.get(f"HEAD:{path}") or path in status(reader.repository)().files


def _commit(was_adopted: bool, paths: list[str]) -> str:
    subject, body = (
        ("handover: configure", "To suit the way that we work.")
        if was_adopted
        else ("handover: adopt", "So that no thread is lost.")
    )
    return shell.chained(
        shell.command("git", "add", *map(shell.from_top, paths)),
        shell.command("git", "commit", "-m", subject, "-m", body, "-m", "Thread: none"),
    )
