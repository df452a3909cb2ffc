"""Whether each agent would really run its hooks and the MCP server."""

from functools import cache
from pathlib import Path

from handover.agents import every_agent
from handover.agents.shared.agent import Agent
from handover.base import shell
from handover.base.errors import CannotJudge
from handover.git import files as git_files
from handover.git import recording
from handover.git.hooks import are_off_in_this_shell
from handover.git.repository import Repository
from handover.install import agent_settings, mcp_settings, source
from handover.install.gate import Gate, called_by_name
from handover.install.settings_files import SettingsFiles
from handover.snapshot import hook_runs, private
from handover.snapshot.project import Project
from handover.system import disk, programs


def examine_agents(project: Project | None) -> list[Gate]:
    """The user's own settings, and those of the project, if there is one."""
    repository = project.code if project else None
    scopes = [SettingsFiles(one) for one in dict.fromkeys([repository, None])]
    agents = every_agent().values()
    hooks = [
        _in_practice(files, gate, repository) for files in scopes for gate in examine_hooks(files, repository)
    ]
    gates = [*hooks, *(gate for files in scopes for agent in agents if (gate := _server(files, agent)))]
    if project and not project.is_private:
        gates += [*_unshared(project.code), *_unwatched_shells(project.code, {gate.name for gate in hooks})]
    if repository and hooks:
        gates += _private_folder(repository)
    if repository:
        failures = hook_runs.failures(repository.git_dir).items()
        gates += [Gate(hook, f"its last run failed, on {cause}", mend) for hook, (cause, mend) in failures]
    return gates


def examine_hooks(files: SettingsFiles, repository: Repository | None) -> list[Gate]:
    """As far as the settings go, for a session in that repository."""
    gates, top = [], Path(repository.top) if repository else None
    for agent in (agent for agent in every_agent().values() if agent_settings.is_set_up(files, agent)):
        try:
            problem = agent_settings.obstacle(files, agent) or agent.switch_that_stops_hooks(top)
        except CannotJudge as error:
            problem = (error.message, error.mend)
        gates.append(
            Gate(agent.name, *problem) if problem else called_by_name(agent.name, files.hooks_file(agent))
        )
    return gates


def _in_practice(files: SettingsFiles, gate: Gate, repository: Repository | None) -> Gate:
    """Whether the agent trusts the hooks, and has run them."""
    agent, own = every_agent()[gate.name], files.repository
    projects = [Path(own.top), Path(own.common_dir).parent] if own else []
    problem = gate.fires and (
        agent.distrust(projects, agent_settings.placed_hooks(files, agent))
        or (repository and agent.distrust_of_folder(Path(repository.top)))
    )
    detail, mend = problem or (gate.detail, gate.mend)
    if agent.turns_git_hooks_off and mend is None:
        detail += "; git's hooks don't fire in its shell, so its commits are judged as each turn ends"
    if repository is None:
        return Gate(gate.name, detail, mend)
    fired = hook_runs.last_fired(repository.git_dir, agent.name)
    return Gate(gate.name, f"{detail}; {f'last fired {fired}' if fired else 'never fired here'}", mend, fired)


def _server(files: SettingsFiles, agent: Agent) -> Gate | None:
    name = f"{agent.name}-mcp"
    try:
        if (file := mcp_settings.file_with_server(files, agent)) is None:
            return None
    except CannotJudge as error:
        return Gate(name, error.message, error.mend)
    gate = called_by_name(name, file, mcp_settings.COMMAND[0])
    if gate.fires and (complaint := _complaint_of_the_server()):
        return Gate(name, f"the server in {file} can't start: {complaint}", source.reinstall_command("mcp"))
    return gate


@cache
def _complaint_of_the_server() -> str | None:
    """The one on PATH may be another copy. With no input, a sound one starts and then stops."""
    return programs.tried(mcp_settings.COMMAND).complaint


def _private_folder(repository: Repository) -> list[Gate]:
    """Without it, no session is remembered, and no transcript is saved."""
    try:
        disk.require_writable(private.folder(repository))
    except CannotJudge as error:
        return [Gate("private-folder", f"no transcript can be saved: {error.message}", error.mend)]
    except OSError as error:
        return [
            Gate(
                "private-folder",
                f"no transcript can be saved: {error.filename} is read-only",
                private.HOW_TO_MOVE,
            )
        ]
    return []


def _unshared(repository: Repository) -> list[Gate]:
    files = SettingsFiles(repository)
    paths = [agent.settings for agent in every_agent().values() if agent_settings.is_set_up(files, agent)]
    return [
        Gate(
            "teammates",
            f"git ignores {path}, so its hooks reach nobody else",
            shell.command(*recording.words_to_paste(repository), "add", "--force", shell.from_top(path)),
        )
        for path in paths
        # Git refuses to say of a path beyond a link.
        if files.path(path).parent.resolve() == files.path(path).parent
        and git_files.is_ignored(repository, path)
    ]


def _unwatched_shells(repository: Repository, watched: set[str]) -> list[Gate]:
    """An agent that turns git's hooks off needs its own, if this shell or the project shows it in use."""
    is_inside = are_off_in_this_shell(repository)
    return [
        Gate(
            agent.name,
            "nothing checks this agent's commits: it skips git's hooks, and has none of ours",
            shell.command("handover", "install", "--agent", agent.name),
        )
        for agent in every_agent().values()
        if agent.turns_git_hooks_off
        and agent.name not in watched
        and (is_inside or Path(repository.top, agent.settings).parent.is_dir())
    ]
