"""`handover uninstall`."""

from typing import Literal, NamedTuple

from handover.agents import every_agent
from handover.base.errors import CannotJudge
from handover.base.results import TextOnly
from handover.git.repository import open_for_set_up
from handover.install import agent_settings, mcp_settings, pointer
from handover.install.hook_script import CLIENT_HOOKS
from handover.install.hooks import remove_state, uninstall_hooks
from handover.install.managers import find_manager
from handover.install.settings_files import SettingsFiles
from handover.snapshot.project import find_project


class Removal(NamedTuple):
    ok: Literal[True]
    # The gates, by the names that `doctor` gives them.
    removed: list[str]
    descriptions: TextOnly[list[str]]
    remarks: TextOnly[list[str]]
    manager_still_calling: TextOnly[str | None]


def uninstall(*, shared: bool = False, user: bool = False) -> Removal:
    project = None if user else find_project(open_for_set_up())
    repository = project.code if project else None
    files, agents, descriptions, remarks = SettingsFiles(repository), [], [], []
    for agent in every_agent().values():
        try:
            # The reverse of their installing, since the two may share a file.
            if name := mcp_settings.remove_server(files, agent):
                descriptions.append(f"the MCP server in {name}")
            if agent_settings.remove_hooks(files, agent):
                agents.append(agent.name)
                descriptions.append(f"the hooks in {files.hooks_file(agent)}")
        except CannotJudge as error:  # which must not keep the rest in place
            remarks.append(f"left the entries for {agent.name}, so delete those by hand: {error.message}")
    if repository and pointer.remove(files):
        descriptions.append(f"the lines about the tool in {pointer.FILE}")
    with files.written():
        if not (project and repository):
            return Removal(True, agents, descriptions, remarks, None)
    hooks, more = uninstall_hooks(repository, shared=shared)
    more += remove_state(project)
    if any(agent_settings.is_set_up(SettingsFiles(None), agent) for agent in every_agent().values()):
        more.append("your own settings still have hooks, for all projects: handover uninstall --user")
    manager = find_manager(repository)
    caller = manager.name if manager and any(map(manager.calls, CLIENT_HOOKS)) else None
    return Removal(True, hooks + agents, hooks + descriptions, remarks + more, caller)
