import click

from handover.agents.protocols import AGENTS
from handover.base.errors import CannotJudge
from handover.cli.doctor_command import show_gates
from handover.git.hooks import hooks_folder
from handover.install import agent_settings
from handover.install.doctor import examine_agents, examine_hooks, run_by_framework
from handover.install.hooks import CLIENT_HOOKS, SERVER_HOOKS, install_hooks
from handover.install.managers import find_manager
from handover.snapshot.reader import Reader
from handover.terminal import say

agent_option = click.option(
    "--agent", "agents", multiple=True, type=click.Choice(list(AGENTS)), help="Also add this agent's hooks."
)


@click.command("install")
@click.option("--server", is_flag=True, help="Install pre-receive, in a bare repository.")
@agent_option
def run(server: bool, agents: tuple[str, ...]) -> int:
    """Install the hooks in a fresh clone, or on a server.

    A hook that is there already is kept, and still runs.

    \b
    Examples:
      handover install
      handover install --agent claude
      cd /srv/git/project.git && handover install --server
    """
    with Reader() as reader:
        if server and reader.repository.has_work_tree:
            raise CannotJudge("--server is for a bare repository", "handover install")
        if not server and not reader.repository.has_work_tree:
            raise CannotJudge("there is no work tree here", "handover install --server")
        return max(install_gates(reader), install_agents(reader, agents))


def install_agents(reader: Reader, names: tuple[str, ...]) -> int:
    for agent in (AGENTS[name] for name in names):
        reader.repository.require_work_tree()
        changed = agent_settings.add_hooks(reader.repository, agent)
        say(
            f"added the session hooks to {agent.settings}"
            if changed
            else f"{agent.settings} has the session hooks"
        )
        if changed and agent.name == "codex":
            say("Codex skips them until you trust them, in its /hooks")
    failing = [gate for gate in examine_agents(reader.repository) if gate.fix and gate.name in names]
    show_gates(failing)
    return int(bool(failing))


def install_gates(reader: Reader) -> int:
    """Returns 1 unless every gate is then seen to fire."""
    repository = reader.repository
    names = CLIENT_HOOKS if repository.has_work_tree else SERVER_HOOKS
    manager, folder = find_manager(repository), hooks_folder(repository)
    if manager is None:
        wanted = tuple(name for name in names if not run_by_framework(repository, folder, name))
        for remark in install_hooks(repository, wanted):
            say(remark)
    if repository.has_work_tree and reader.config_on_disk():
        reader.current()  # so that the first commit has its hints
    if manager and (missing := [name for name in names if not manager.calls(name)]):
        say(f"{manager.name} owns the hooks here, so these gates are not on yet: {', '.join(missing)}")
        say(("  hint:", "cyan"), "\n", manager.lines_to_add(missing))
        return 1
    if failing := [gate for gate in examine_hooks(repository, names) if gate.fix]:
        show_gates(failing)
        return 1
    say(f"hooks are on: {', '.join(names)}")
    return 0
