"""The lines that a dry run's threads came from, which come back if a script drops or rewords a thread."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace

from handover.author.changes import Requested
from handover.document.receipts import RECEIPT, read, refusal, written

_ORIGINAL = re.compile(r"\n*<!-- taken: (\[.*\]) -->")


def original(key: str, mark: str, text: str, lines: str) -> str:
    """For prose whose threads may yet be edited: what `settled` needs to put an item back."""
    fields = json.dumps([key, mark, text, lines], ensure_ascii=False).replace(">", "\\u003e")
    return f"<!-- taken: {fields} -->"


def settled(changes: Requested) -> Requested:
    """Each item's lines come back unless a thread has its text, and each receipt names what is there."""
    threads = changes.texts
    return replace(changes, notes=[_settled(prose, threads) for prose in changes.notes])


def _settled(prose: str, threads: Mapping[str, str]) -> str:
    by_text = {text: key for key, text in threads.items()}
    now: dict[str, str | None] = {}

    def restored(found: re.Match[str]) -> str:
        try:
            key, mark, text, lines = map(str.strip, json.loads(found[1]))
        except (ValueError, TypeError, RecursionError):
            return found[0]
        now[mark] = key if key in threads else by_text.get(text)
        is_kept = text in by_text or text in threads.get(key, "")
        parts = ["" if is_kept else lines, "" if now[mark] else refusal([mark])]
        return "".join(f"\n\n{part}" for part in parts if part)

    def renamed(found: re.Match[str]) -> str:
        return written(
            (lead, key, mark) for lead, name, mark in read(found[0]) if (key := now.get(mark, name))
        )

    prose = _ORIGINAL.sub(restored, prose)
    return RECEIPT.sub(renamed, prose) if now else prose
