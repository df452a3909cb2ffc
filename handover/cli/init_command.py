import click

from handover.cli.common import command
from handover.cli.install_command import agent_option, show_installation
from handover.install.ci_jobs import SERVICES
from handover.operations import init as operation
from handover.operations.init import Adoption
from handover.terminal import say


def _show(adoption: Adoption) -> None:
    for remark in adoption.remarks:
        say(remark)
    show_installation(adoption.installation)
    if adoption.command_to_commit:
        say("The gates start with the commit that holds the configuration:")
        say(f"  {adoption.command_to_commit}")


@command("init", _show)
@click.option("--ci", type=click.Choice(SERVICES), help="Also write a CI job.")
@click.option("--source", metavar="URL", help="What the job installs. By default, where this copy came from.")
@agent_option
def run(ci: str | None, source: str | None, agents: tuple[str, ...]) -> Adoption:
    """Write the configuration and install the hooks.

    It commits nothing, and is safe to repeat.

    \b
    Examples:
      handover init
      handover init --ci github --agent NAME
    """
    if source and not ci:
        raise click.UsageError("--source goes with --ci")
    return operation.init(ci=ci, source=source, agents=agents)
