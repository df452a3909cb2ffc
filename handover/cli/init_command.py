import click

from handover.cli.install_command import install_gates
from handover.core import mends
from handover.core.config import CONFIG_FILE
from handover.install.adopt import write_config
from handover.snapshot.reader import Reader
from handover.terminal import say


@click.command("init")
def command() -> int:
    """Write the configuration and install the hooks.

    It commits nothing, and is safe to repeat.

    \b
    Example:
      handover init
    """
    with Reader() as reader:
        reader.repository.require_work_tree()
        say(write_config(reader) or f"{CONFIG_FILE} is there already")
        code = install_gates(reader)
        if not (reader.parents and reader.store.config_blob(reader.parents[0])):
            path = mends.from_top(CONFIG_FILE)
            message = "-m 'handover: adopt' -m 'So that no thread is lost.' -m 'Thread: none'"
            say("The gates start with the commit that holds the configuration:")
            say(f"  git add {path} && git commit {message}")
    return code
