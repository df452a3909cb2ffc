"""`handover install`."""

from collections.abc import Sequence
from typing import NamedTuple

from handover.agents import every_agent
from handover.base.errors import CannotJudge
from handover.base.results import TextOnly
from handover.git.hooks import hooks_folder
from handover.git.repository import Repository
from handover.install import agent_settings, mcp_settings
from handover.install.doctor import Gate, examine_agents, examine_hooks, run_by_framework
from handover.install.hook_script import CLIENT_HOOKS, SERVER_HOOKS
from handover.install.hooks import install_hooks
from handover.install.managers import find_manager
from handover.install.source import require_mcp_extra
from handover.snapshot.reader import Reader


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
    git: TextOnly[GitHooks]
    agents: TextOnly[AgentHooks]


def install(
    *, server: bool = False, agents: Sequence[str] = (), mcp: bool = False, shared: bool = False
) -> Installation:
    if mcp:
        require_mcp(agents)
    with Reader() as reader:
        if server and reader.repository.has_work_tree:
            raise CannotJudge("--server is for a bare repository", "handover install")
        if not server and not reader.repository.has_work_tree:
            raise CannotJudge("there is no work tree here", "handover install --server")
        return install_gates(reader, agents, mcp=mcp, shared=shared)


def require_mcp(agents: Sequence[str]) -> None:
    """Before anything is written: an agent may refuse to start if its server can't."""
    if not agents:
        raise CannotJudge("--mcp goes with --agent", f"add --agent and one of: {', '.join(every_agent())}")
    require_mcp_extra()


def install_gates(reader: Reader, agents: Sequence[str], *, mcp: bool, shared: bool = False) -> Installation:
    git_hooks, agent_hooks = (
        _git_hooks(reader, shared=shared),
        _agent_hooks(reader.repository, agents, mcp=mcp),
    )
    gates = git_hooks.gates + agent_hooks.gates
    return Installation(all(gate.fires for gate in gates), gates, git_hooks, agent_hooks)


def _git_hooks(reader: Reader, *, shared: bool) -> GitHooks:
    repository = reader.repository
    names = CLIENT_HOOKS if repository.has_work_tree else SERVER_HOOKS
    manager, folder = find_manager(repository), hooks_folder(repository)
    remarks, left = [], None
    if manager is None:
        wanted = tuple(name for name in names if not run_by_framework(repository, folder, name))
        remarks = install_hooks(repository, wanted, shared=shared)
    elif missing := [name for name in names if not manager.calls(name)]:
        left = LeftToManager(manager.name, missing, manager.lines_to_add(missing))
    if repository.has_work_tree and reader.config_on_disk():
        reader.current()  # so that the first commit has its hints
    return GitHooks(remarks, examine_hooks(repository, names), left)


def _agent_hooks(repository: Repository, names: Sequence[str], *, mcp: bool) -> AgentHooks:
    remarks = []
    for agent in (every_agent()[name] for name in names):
        repository.require_work_tree()
        if agent_settings.add_hooks(repository, agent):
            remarks.append(f"added the session hooks to {agent.settings}")
            remarks += filter(None, [agent.remark_at_install])
        else:
            remarks.append(f"{agent.settings} has the session hooks")
        if mcp:
            remarks.append(mcp_settings.add_server(repository, agent))
    return AgentHooks(remarks, [gate for gate in examine_agents(repository) if gate.name in names])
