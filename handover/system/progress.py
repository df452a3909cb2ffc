"""A line of progress on a terminal, once a command has been silent for a second."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

DELAY = 1.0
_INTERVAL = 0.2


class _Line:
    def __init__(self) -> None:
        self.stages: list[str] = []
        self.silent_since = time.monotonic()
        # Whoever holds it has the terminal.
        self.turn = threading.RLock()
        self._shown = ""

    def paint_until(self, done: threading.Event) -> None:
        with suppress(OSError):  # the terminal has gone, which must not stop the work
            while not done.wait(_INTERVAL):
                with self.turn:
                    seconds = time.monotonic() - self.silent_since
                    if seconds >= DELAY and not _is_taken():
                        self._show(f"handover: {self.stages[-1]}... {seconds:.1f} s")
            with self.turn:
                self.wipe()

    def wipe(self) -> None:
        if self._shown:
            self._show("")

    def _show(self, text: str) -> None:
        # A line that wraps can't be wiped. A terminal that doesn't know its width says 0.
        text = text[: (os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 1]
        sys.stderr.write(f"\r{' ' * len(self._shown)}\r{text}")
        sys.stderr.flush()
        self._shown = text


_LINE = _Line()


@contextmanager
def progress(stage: str) -> Iterator[None]:
    """Every command runs inside one. It nests, and the innermost stage is shown."""
    _LINE.stages.append(stage)
    done = threading.Event()
    painter = threading.Thread(target=_LINE.paint_until, args=(done,), daemon=True)
    if len(_LINE.stages) == 1 and sys.stderr and sys.stderr.isatty():
        painter.start()
    try:
        yield
    finally:
        done.set()
        if painter.ident:
            painter.join()
        _LINE.stages.pop()


@contextmanager
def paused() -> Iterator[None]:
    """Leaves the terminal to the caller, which prints, asks or starts an editor."""
    with _LINE.turn:
        _LINE.wipe()
        try:
            yield
        finally:
            _LINE.silent_since = time.monotonic()


def _is_taken() -> bool:
    """A pager, a prompt for a passphrase, and the shell in front of a background job all turn echo off."""
    if sys.platform == "win32":
        return False
    import termios

    try:
        return not termios.tcgetattr(sys.stderr)[3] & termios.ECHO
    except termios.error:
        return True
