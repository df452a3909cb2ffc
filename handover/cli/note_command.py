"""`handover note`: the group. Each command's module is loaded only when it is run."""

import click

from handover.cli.common import LazyGroup

_COMMANDS = {
    "Every day": {
        **{name: f"note_writing:{name}" for name in ("add", "update", "journal")},
        "list": "note_reading:list_notes",
        "show": "note_reading:show",
        "search": "note_search:search",
    },
    "Working with others": {
        "history": "note_reading:history",
        **{name: f"note_writing:{name}" for name in ("confirm", "reject")},
    },
    "Setting up and tidying": {
        "init": "note_setup:init",
        **{name: f"note_upkeep:{name}" for name in ("lint", "merge", "archive", "index")},
        "purge": "note_purge:purge",
    },
}

all_option = click.option("--all", "everything", is_flag=True, help="Archived and merged ones too.")


@click.group("note", cls=LazyGroup, sections=_COMMANDS)
def run() -> None:
    """Keep preferences, decisions and facts as Markdown notes.

    \b
    Examples:
      handover note init
      handover note add port -m 'Staging listens on 8443'
      handover note search staging port
    """
