"""`handover transcript`. A search is short enough that loading the other commands would show."""

import click

from handover.cli.common import LazyGroup

_PLACES = {
    "save": "transcript_command:save",
    "list": "transcript_command:list_sessions",
    "show": "transcript_command:show",
    "search": "transcript_queries:search",
    "stats": "transcript_queries:stats",
    "rm": "transcript_command:rm",
}


@click.group("transcript", cls=LazyGroup, places=_PLACES)
def run() -> None:
    """Keep and read agents' transcripts, in a private archive outside the repository.

    \b
    Examples:
      handover transcript list --thread flaky-ci
      handover transcript search -i 'clock skew' --role person
    """
