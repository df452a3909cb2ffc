"""`handover next`."""

from typing import Annotated, NamedTuple

from handover.base.results import Inline, Schema, TextOnly
from handover.chain.activity import ThreadStatus
from handover.snapshot.reader import Reader
from handover.stories.agenda import REASONS, agenda


class HeldThread(NamedTuple):
    thread: Inline[ThreadStatus]
    why: Annotated[str, Schema(enum=REASONS)]
    detail: TextOnly[str]


class Next(NamedTuple):
    ready: list[ThreadStatus]
    held: list[HeldThread]


def next_threads(owner: str | None = None) -> Next:
    with Reader() as reader:
        ready, held = agenda(reader, reader.current(), owner)
    return Next(ready, [HeldThread(*one) for one in held])
