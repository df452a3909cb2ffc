"""`handover uninstall`."""

from typing import Literal, NamedTuple

from handover.agents import every_agent
from handover.base.results import TextOnly
from handover.git.repository import Repository
from handover.install import agent_settings, mcp_settings
from handover.install.hook_script import CLIENT_HOOKS
from handover.install.hooks import uninstall_hooks
from handover.install.managers import find_manager


class Removal(NamedTuple):
    ok: Literal[True]
    # The gates, by the names that `doctor` gives them.
    removed: list[str]
    descriptions: TextOnly[list[str]]
    remarks: TextOnly[list[str]]
    manager_still_calling: TextOnly[str | None]


def uninstall(*, shared: bool = False) -> Removal:
    repository = Repository()
    # The reverse of their installing: a server may share a file with hooks, and backups go with git's hooks.
    servers = [agent for agent in every_agent().values() if mcp_settings.remove_server(repository, agent)]
    agents = [agent for agent in every_agent().values() if agent_settings.remove_hooks(repository, agent)]
    hooks, remarks = uninstall_hooks(repository, shared=shared)
    manager = find_manager(repository)
    return Removal(
        ok=True,
        removed=hooks + [agent.name for agent in agents],
        descriptions=hooks
        + [f"the hooks in {agent.settings}" for agent in agents]
        + [f"the MCP server in {agent.mcp_settings}" for agent in servers],
        remarks=remarks,
        manager_still_calling=manager.name if manager and any(map(manager.calls, CLIENT_HOOKS)) else None,
    )
