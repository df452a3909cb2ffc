"""`handover transcript`. A search is short enough that loading the other commands would show."""

import click

from handover.cli.common import LazyGroup

_COMMANDS = {
    "Commands": {
        "save": "transcript_sessions:save",
        "list": "transcript_sessions:list_sessions",
        "show": "transcript_sessions:show",
        "search": "transcript_queries:search",
        "stats": "transcript_queries:stats",
        "rm": "transcript_sessions:rm",
    }
}


@click.group("transcript", cls=LazyGroup, sections=_COMMANDS)
def run() -> None:
    """Keep and read agents' transcripts.

    They are in a private archive outside the repository.

    \b
    Examples:
      handover transcript list --thread flaky-ci
      handover transcript search -i 'clock skew' --role person
    """
