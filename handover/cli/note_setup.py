"""`handover note init`."""

import click

from handover.base.config import CONFIG_FILE
from handover.cli.common import command, given
from handover.operations.notes import setup as operation
from handover.operations.notes.setup import TurnedOn
from handover.system.terminal import say, show_findings


def _show(result: TurnedOn) -> None:
    say(
        f"notes are on, in {result.directory}/",
        f"; commit that and {CONFIG_FILE}" if result.must_commit else "",
    )
    if result.encrypted:
        say("private notes are encrypted. Keep a copy of the key: nothing else can open them")
    elif given("encrypt") is False:
        say("private notes are plain files")
    show_findings(result.findings or [])


@command("init", _show)
@click.option("--directory", metavar="PATH", help="The shared folder, which may exist. By default, memory.")
@click.option("--encrypt/--decrypt", default=None, help="Encrypt your private notes, or undo that.")
@click.option("--identity", type=click.Path(), metavar="FILE", help="The age or SSH key to encrypt with.")
def init(directory: str | None, encrypt: bool | None, identity: str | None) -> TurnedOn:
    """Turn notes on, or encrypt the private ones.

    \b
    Examples:
      handover note init
      handover note init --directory .claude/memory
      handover note init --encrypt --identity ~/.ssh/id_ed25519
    """
    return operation.init(directory, encrypt=encrypt, identity=identity)
