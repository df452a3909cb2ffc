"""The JSON object that an agent gives a hook."""

import _thread  # `threading` would be a tenth of the time of a hook that has nothing to do
import json
import os
import sys

_PATIENCE_SECONDS = 3


def read_event() -> dict[str, object]:
    """As soon as there is one, since the input may stay open. Empty if none comes."""
    found: dict[str, object] = {}
    if sys.stdin and not sys.stdin.isatty():
        (reading := _thread.allocate_lock()).acquire()

        def read() -> None:
            found.update(_first_object())
            reading.release()

        _thread.start_new_thread(read, ())
        reading.acquire(timeout=_PATIENCE_SECONDS)
    return dict(found)


def _first_object() -> dict[str, object]:
    data = b""
    # Not through `sys.stdin`, whose lock Python needs in order to exit.
    while chunk := os.read(sys.stdin.fileno(), 1 << 20):
        data += chunk
        try:
            value, _ = json.JSONDecoder().raw_decode(data.decode("utf-8-sig").lstrip())
        except (ValueError, RecursionError):
            continue
        return value if isinstance(value, dict) else {}
    return {}
