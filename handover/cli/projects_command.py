import click

from handover.cli.common import command
from handover.operations.projects import Projects, projects
from handover.system.terminal import say


def _show(result: Projects) -> None:
    width = max((len(name) for name, _ in result.projects), default=0)
    for name, path in result.projects:
        say((name.ljust(width), "cyan"), f"  {path}")
    if not result.projects:
        say("No project is known on this machine. `init`, `install` and `boot` each add theirs.")


@command("projects", _show)
@click.option("--forget", metavar="NAME", help="Take one off the list. Nothing in it changes.")
def run(forget: str | None) -> Projects:
    """List the projects on this machine.

    \b
    Example:
      handover projects
    """
    return projects(forget)
