"""The JSON object that an agent gives a hook."""

import json
import os
import sys
import threading
from contextlib import suppress

from handover.agents.shared.records import Record

_PATIENCE_SECONDS = 3


def read_event() -> Record:
    """As soon as there is one, since the input may stay open. Empty if none comes."""
    found: Record = {}
    if sys.stdin and not sys.stdin.isatty():
        reader = threading.Thread(target=_read_into, args=(found,), daemon=True)
        reader.start()
        reader.join(_PATIENCE_SECONDS)
    return dict(found)


def _read_into(found: Record) -> None:
    data = b""
    # Not through `sys.stdin`, whose lock Python needs in order to exit.
    while chunk := os.read(sys.stdin.fileno(), 1 << 20):
        data += chunk
        with suppress(ValueError, RecursionError):
            value, _ = json.JSONDecoder().raw_decode(data.decode("utf-8-sig").lstrip())
            found.update(value if isinstance(value, dict) else {})
            return
