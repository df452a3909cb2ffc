"""`handover note search`."""

from typing import NamedTuple

from handover.base.results import TextOnly
from handover.base.text import tidy
from handover.notes import search as ranked
from handover.notes.notebook import opened


class Found(NamedTuple):
    results: list[ranked.Hit]
    # A line for each file that could not be read.
    unread: TextOnly[list[str]]


def search(query: str, *, limit: int = 10, everything: bool = False) -> Found:
    with opened() as book:
        return Found(*ranked.search(book, tidy(query), limit, everything=everything))
