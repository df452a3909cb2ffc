"""`handover install`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from handover.agents import every_agent
from handover.base.errors import CannotJudge
from handover.base.results import TextOnly
from handover.git.hooks import hooks_folder
from handover.git.repository import Repository, open_for_set_up
from handover.install import agent_doctor, agent_settings, framework, mcp_settings, pointer
from handover.install.doctor import examine_hooks
from handover.install.gate import Gate
from handover.install.hook_script import CLIENT_HOOKS, SERVER_HOOKS
from handover.install.hooks import install_hooks
from handover.install.managers import find_manager
from handover.install.settings_files import SettingsFiles
from handover.install.source import require_mcp_extra
from handover.logbook.upcoming import current
from handover.snapshot import registry
from handover.snapshot.project import of_no_use
from handover.snapshot.reader import Reader, open_project


class LeftToManager(NamedTuple):
    manager: str
    hooks: list[str]
    lines_to_add: str


class GitHooks(NamedTuple):
    remarks: list[str]
    gates: list[Gate]
    left_to_manager: LeftToManager | None


class AgentHooks(NamedTuple):
    remarks: list[str]
    gates: list[Gate]


class Installation(NamedTuple):
    # Whether each of the gates is then seen to fire.
    ok: bool
    gates: list[Gate]
    git: TextOnly[GitHooks | None]
    agents: TextOnly[AgentHooks]


def install(
    *,
    server: bool = False,
    agents: Sequence[str] = (),
    mcp: bool = False,
    shared: bool = False,
    user: bool = False,
) -> Installation:
    if mcp:
        require_mcp(agents)
    if user:
        if not agents or server or shared:
            cause = "--user is for an agent's hooks and its server alone"
            raise CannotJudge(
                cause, f"give it only --mcp, and --agent with one of: {', '.join(every_agent())}"
            )
        with agents_set_up(None, agents, mcp=mcp) as agent_hooks:
            return installation(None, agent_hooks)
    with open_project(open_for_set_up(server=server)) as reader:
        registry.add(reader.project)
        if reader.project.is_private:  # which has no hooks of git's, and only the user's own for agents
            if server or shared:
                raise of_no_use("--server" if server else "--shared")
            with agents_set_up(None, agents, mcp=mcp) as agent_hooks:
                agent_hooks.remarks.insert(0, "this project is private, so it needs no hooks of git's")
                return installation(None, agent_hooks)
        if server and reader.repository.has_work_tree:
            raise CannotJudge("--server is for a bare repository", "handover install")
        if not server and not reader.repository.has_work_tree:
            raise CannotJudge("there is no work tree here", "handover install --server")
        with agents_set_up(reader.repository, agents, mcp=mcp) as agent_hooks:
            return installation(git_hooks(reader, shared=shared), agent_hooks)


def require_mcp(agents: Sequence[str]) -> None:
    """Before anything is written: an agent may refuse to start if its server can't."""
    if not agents:
        raise CannotJudge("--mcp goes with --agent", f"add --agent and one of: {', '.join(every_agent())}")
    require_mcp_extra()


def installation(git: GitHooks | None, agents: AgentHooks) -> Installation:
    gates = [*(git.gates if git else ()), *agents.gates]
    return Installation(all(gate.fires for gate in gates), gates, git, agents)


def git_hooks(reader: Reader, *, shared: bool = False) -> GitHooks:
    repository = reader.repository
    names = CLIENT_HOOKS if repository.has_work_tree else SERVER_HOOKS
    manager, folder = find_manager(repository), hooks_folder(repository)
    remarks, left = [], None
    if manager is None:
        wanted = tuple(name for name in names if not framework.runs(repository, folder, name))
        remarks = install_hooks(repository, wanted, shared=shared)
    elif missing := [name for name in names if not manager.calls(name)]:
        left = LeftToManager(manager.name, missing, manager.lines_to_add(missing))
    if repository.has_work_tree and reader.config_on_disk():
        current(reader)  # so that the first commit knows the keys
    return GitHooks(remarks, examine_hooks(repository, names), left)


@contextmanager
def agents_set_up(repository: Repository | None, names: Sequence[str], *, mcp: bool) -> Iterator[AgentHooks]:
    """With no repository, for the user. If anything fails, here or within, the settings are as before."""
    files, remarks = SettingsFiles(repository), []
    if names and repository:
        repository.require_work_tree()
    if pointer.ANY in names:
        remarks.append(pointer.add(files))
    for agent in (every_agent()[name] for name in names if name != pointer.ANY):
        if agent_settings.add_hooks(files, agent):
            remarks.append(f"added the session hooks to {files.hooks_file(agent)}")
            remarks += filter(
                None, [agent.remark_at_install if repository or not agent.trusts_users_hooks else None]
            )
        else:
            remarks.append(f"{files.hooks_file(agent)} has the session hooks")
        if mcp:
            remarks.append(mcp_settings.add_server(files, agent))
    with files.written():
        yield AgentHooks(
            remarks, [gate for gate in agent_doctor.examine_hooks(files, repository) if gate.name in names]
        )
