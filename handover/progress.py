"""A line of progress on a terminal, once a command has taken over a second."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

DELAY = 1.0

_STARTED = time.monotonic()
_CLEAR = "\r" + " " * 60 + "\r"
_stages: list[str] = []


@contextmanager
def progress(stage: str) -> Iterator[None]:
    """Nothing may be printed inside it. It nests, and the innermost stage is shown."""
    _stages.append(stage)
    done = threading.Event()
    painter = threading.Thread(target=_paint, args=(done,), daemon=True)
    if len(_stages) == 1 and sys.stderr.isatty():
        painter.start()
    try:
        yield
    finally:
        done.set()
        if painter.ident:
            painter.join()
        _stages.pop()


def _paint(done: threading.Event) -> None:
    painted = False
    while not done.wait(max(_STARTED + DELAY - time.monotonic(), 0.2 if painted else 0.05)):
        sys.stderr.write(f"{_CLEAR}handover: {_stages[-1]}... {time.monotonic() - _STARTED:.1f} s")
        sys.stderr.flush()
        painted = True
    if painted:
        sys.stderr.write(_CLEAR)
        sys.stderr.flush()
