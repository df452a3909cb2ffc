import click

from handover.base.config import CONFIG_FILE
from handover.base.text import count
from handover.cli.common import command
from handover.cli.install_command import agent_option, mcp_option, show_installation
from handover.forges import every_forge
from handover.install.settings import STYLES
from handover.install.trial import Trial
from handover.operations import init as operation
from handover.operations.init import Adoption
from handover.system.terminal import say


def _show_trial(trial: Trial) -> None:
    refused = trial.misshapen + trial.lacking_only_a_thread
    say(f"These rules would have refused {refused} of the last {count(trial.commits, 'commit')}:")
    by_rule = ", ".join(f"{rule} {number}" for rule, number in trial.broken_rules)
    say(f"  {trial.misshapen} for the message's shape" + (f" ({by_rule})" if by_rule else ""))
    say(f"  {trial.lacking_only_a_thread} only for lacking a `Thread:` line")
    say("Old commits are never judged by them.")
    if trial.misshapen:
        say("To keep your own style of message, either")
        say("  run `handover init --style threads`, which asks only for the `Thread:` line, or")
        say(f"  set `subject_pattern` in {CONFIG_FILE} to a regular expression for your subjects.")


def _show(adoption: Adoption) -> None:
    for remark in adoption.remarks:
        say(remark)
    show_installation(adoption.installation)
    if adoption.trial:
        _show_trial(adoption.trial)
    if adoption.command_to_commit:
        say(
            "The new settings count from the commit that holds them:"
            if adoption.was_adopted
            else "The gates start with the commit that holds the configuration:"
        )
        say(f"  {adoption.command_to_commit}")


@command("init", _show)
@click.option("--ci", type=click.Choice(list(every_forge())), help="Also write a CI job.")
@click.option("--source", metavar="URL", help="Where CI installs the tool from. By default, where you did.")
@click.option("--pull-requests", is_flag=True, help="Ask only for one `Thread:` line in each pull request.")
@click.option("--style", type=click.Choice(list(STYLES)), help="Ask messages only for a `Thread:` line.")
@click.option("--private", is_flag=True, help="Keep everything outside this repository, with no git hooks.")
@click.option("--share", is_flag=True, help="Make a private project an ordinary one.")
@agent_option
@mcp_option
def run(
    ci: str | None, source: str | None, style: str | None, agents: tuple[str, ...], **switches: bool
) -> Adoption:
    """Write the configuration and install the hooks.

    It commits nothing, and is safe to repeat. The settings also change a configuration that is there.

    \b
    Examples:
      handover init
      handover init --private --agent NAME
      handover init --style threads --ci github
    """
    if source and not ci:
        raise click.UsageError("--source goes with --ci")
    if switches["private"] and switches["share"]:
        raise click.UsageError("--private and --share undo each other")
    return operation.init(ci=ci, source=source, style=style, agents=agents, **switches)
