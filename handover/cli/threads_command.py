import time

import click

from handover.cli.common import day, emit, json_option, present
from handover.core.activity import standings
from handover.snapshot.reader import Reader
from handover.terminal import one_line, say


@click.command("threads")
@click.option("--all", "everything", is_flag=True, help="Closed threads too.")
@json_option
def command(everything: bool, as_json: bool) -> None:
    """List the threads.

    \b
    Example:
      handover threads --all
    """
    with Reader() as reader:
        threads = standings(reader.current(), time.time(), day(time.time()), with_closed=everything)
    if as_json:
        emit(threads=[present(**thread._asdict()) for thread in threads])
        return
    for thread in threads:
        say((thread.key, "cyan"), f"  {thread.state}  idle {thread.idle_days}d  {one_line(thread.text)}")
