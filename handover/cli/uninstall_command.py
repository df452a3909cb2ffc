import click

from handover.agents.protocols import AGENTS
from handover.git.repository import Repository
from handover.install import agent_settings
from handover.install.hooks import CLIENT_HOOKS, uninstall_hooks
from handover.install.managers import find_manager
from handover.terminal import say


@click.command("uninstall")
def run() -> None:
    """Remove git's hooks and the agents', and put back those that were there.

    The configuration, the handovers and the private folder stay.

    \b
    Example:
      handover uninstall
    """
    repository = Repository()
    agents = [agent.settings for agent in AGENTS.values() if agent_settings.remove_hooks(repository, agent)]
    removed = uninstall_hooks(repository) + [f"the hooks in {settings}" for settings in agents]
    if (manager := find_manager(repository)) and any(map(manager.calls, CLIENT_HOOKS)):
        say(f"{manager.name} still calls handover-hook: delete those lines from its settings")
    say(f"removed {', '.join(removed)}" if removed else "no hook of handover's is installed")
