"""Handovers, threads and commits as one networkx graph.

The three names here are the package's whole public API. See docs/reference/threads.md.
"""

import os
from collections.abc import Iterable
from typing import Any

from handover.base.errors import CannotJudge as Error
from handover.graph import build
from handover.logbook.upcoming import current
from handover.snapshot.reader import open_project

__all__ = ["Error", "load", "story"]


def load(path: str | os.PathLike[str] = ".", keys: Iterable[str] | None = None) -> "build.Graph":
    """The repository at `path`, as it is in the work tree. With `keys`, only what touches those threads."""
    with open_project(os.fspath(path)) as reader:
        return build.build(reader, current(reader), None if keys is None else [key.lower() for key in keys])


def story(graph: "build.Graph", key: str) -> list[dict[str, Any]]:
    """One thread's events, oldest first, as `handover thread --json` gives them."""
    if f"thread:{key.lower()}" not in graph:
        raise Error(f"no thread has the key `{key}`", "handover threads --all")
    return [dict(event) for event in build.story(graph, key.lower())]
