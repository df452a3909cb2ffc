import os
import time

import click

from handover import disk
from handover.base.text import count
from handover.cli.common import emit, json_option
from handover.graph import build
from handover.report.page import render
from handover.snapshot.reader import Reader
from handover.terminal import say


@click.command("report")
@click.option(
    "-o", "--output", required=True, type=click.Path(dir_okay=False, allow_dash=True), metavar="FILE|-"
)
@json_option
def run(output: str, as_json: bool) -> None:
    """Write one self-contained HTML page, with a lane over time for each thread.

    \b
    Example:
      handover report -o threads.html
    """
    if as_json and output == "-":
        raise click.UsageError("the page and the JSON can't both go to standard output")
    with Reader() as reader:
        ledger = reader.current()
        graph = build.build(reader, ledger, ledger.every_key())
    page = render(graph, os.path.basename(reader.repository.top), time.time())
    if output == "-":
        say(page)
        return
    disk.write_file(output, page.encode())
    if as_json:
        emit(path=output, threads=len(ledger.known))
    else:
        say(f"wrote {output}, with {count(len(ledger.known), 'thread')}")
