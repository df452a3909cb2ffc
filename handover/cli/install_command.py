import click

from handover.agents import every_agent
from handover.cli.common import command
from handover.cli.doctor_command import show_gates
from handover.install.pointer import ANY
from handover.operations import install as operation
from handover.operations.install import GitHooks, Installation
from handover.system.terminal import say

agent_option = click.option(
    "--agent",
    "agents",
    multiple=True,
    type=click.Choice([*every_agent(), ANY]),
    help="Also add this agent's hooks or, for `any`, two lines in AGENTS.md.",
)
mcp_option = click.option("--mcp", is_flag=True, help="Also register the MCP server with each --agent.")


def _show_git_hooks(git: GitHooks) -> None:
    for remark in git.remarks:
        say(remark)
    if left := git.left_to_manager:
        say(f"{left.manager} owns the hooks here, so these gates are not on yet: {', '.join(left.hooks)}")
        say(("  hint:", "cyan"), "\n", left.lines_to_add)
    elif failing := [gate for gate in git.gates if not gate.fires]:
        show_gates(failing)
    else:
        say(f"hooks are on: {', '.join(gate.name for gate in git.gates)}")


def show_installation(installation: Installation) -> None:
    if installation.git:
        _show_git_hooks(installation.git)
    agents = installation.agents
    for remark in agents.remarks:
        say(remark)
    show_gates([gate for gate in agents.gates if not gate.fires])


@command("install", show_installation)
@click.option("--server", is_flag=True, help="Install pre-receive, in a bare repository.")
@click.option(
    "--shared", is_flag=True, help="Also change hooks that git tracks, or that other repositories use."
)
@agent_option
@mcp_option
@click.option("--user", is_flag=True, help="Put each --agent's hooks in your own settings, for all projects.")
def run(agents: tuple[str, ...], **switches: bool) -> Installation:
    """Install the hooks in a fresh clone, or on a server.

    A hook that is there already is kept, and still runs.

    \b
    Examples:
      handover install
      handover install --agent NAME
      handover install --agent NAME --mcp --user
      cd /srv/git/project.git && handover install --server
    """
    return operation.install(agents=agents, **switches)
