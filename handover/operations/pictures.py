"""`handover graph` and `handover report`."""

from typing import NamedTuple

from handover.base.results import TextOnly
from handover.graph import build, drawing
from handover.logbook.upcoming import current
from handover.operations.lookup import find_key
from handover.report.facts import project_of
from handover.report.page import render
from handover.snapshot.reader import open_project
from handover.system import disk


class Report(NamedTuple):
    path: str
    threads: int
    page: TextOnly[str]


def graph(key: str | None, last: int) -> drawing.Picture:
    with open_project() as reader:
        view = current(reader)
        if key is None:
            whole = build.build(reader, view, None, with_messages=False)
            return drawing.chain_picture(whole, view.handovers.chain.order, last)
        key = find_key(view, key)
        return drawing.thread_picture(build.build(reader, view, [key]), key, last)


def report(path: str) -> Report:
    """Nothing is written if `path` is `-`."""
    with open_project() as reader:
        project = project_of(reader)
    page = render(project)
    if path != "-":
        disk.write_file(path, page.encode())
    return Report(path, len(project.threads), page)
