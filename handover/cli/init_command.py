import click

from handover.base import shell
from handover.base.config import CONFIG_FILE
from handover.cli.install_command import agent_option, install_agents, install_gates
from handover.git.refs import default_branch
from handover.install.adopt import write_config
from handover.install.ci_jobs import SERVICES, checked_source, write_job
from handover.snapshot.reader import Reader
from handover.terminal import say


@click.command("init")
@click.option("--ci", type=click.Choice(SERVICES), help="Also write a CI job.")
@click.option("--source", metavar="URL", help="What the job installs. By default, where this copy came from.")
@agent_option
def run(ci: str | None, source: str | None, agents: tuple[str, ...]) -> int:
    """Write the configuration and install the hooks.

    It commits nothing, and is safe to repeat.

    \b
    Examples:
      handover init
      handover init --ci github --agent claude
    """
    if source and not ci:
        raise click.UsageError("--source goes with --ci")
    origin = checked_source(source) if ci else ""
    with Reader() as reader:
        reader.repository.require_work_tree()
        say(write_config(reader) or f"{CONFIG_FILE} is there already")
        if ci:
            branch = default_branch(reader.repository, reader.config.default_branch)
            for remark in write_job(reader.repository.top, ci, origin, branch):
                say(remark)
        code = max(install_gates(reader), install_agents(reader, agents))
        if not reader.config_is_committed():
            path = shell.from_top(CONFIG_FILE)
            message = "-m 'handover: adopt' -m 'So that no thread is lost.' -m 'Thread: none'"
            say("The gates start with the commit that holds the configuration:")
            say(f"  git add {path} && git commit {message}")
    return code
