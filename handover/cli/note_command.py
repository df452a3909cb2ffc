"""`handover note`: the group. Each command's module is loaded only when it is run."""

import click

from handover.cli.common import LazyGroup

_PLACES = {
    "init": "note_setup:init",
    **{name: f"note_writing:{name}" for name in ("add", "update", "confirm", "reject", "journal")},
    **{name: f"note_upkeep:{name}" for name in ("merge", "archive", "index")},
    "purge": "note_purge:purge",
    "list": "note_reading:list_notes",
    "history": "note_reading:history",
    "show": "note_reading:show",
    "search": "note_search:search",
    "lint": "note_upkeep:lint",
}

all_option = click.option("--all", "everything", is_flag=True, help="Archived and merged ones too.")


@click.group("note", cls=LazyGroup, places=_PLACES)
def run() -> None:
    """Keep preferences, decisions and facts as Markdown notes.

    \b
    Examples:
      handover note init
      handover note add port --type fact -m 'Staging listens on 8443'
      handover note search staging port
    """
