"""The lines that stand in the prose where something was taken out, so that an import can be repeated.

Each has marks in a comment. They outlive the texts, which `new` may reword or close.
"""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from handover.author.changes import Requested

THREAD, NOTE = "Imported as", "Kept in the notes as"
_RECEIPT = re.compile(rf"(?m)^({THREAD}|{NOTE}) (.*)\. <!-- (?:import's marks: )?([0-9a-f +]+) -->")
REFUSAL = re.compile(r"(?m)^<!-- not imported: ([0-9a-f ]+) -->")
_ORIGINAL = re.compile(r"\n*<!-- taken: (\[.*\]) -->")

# The words that lead its line, a key or a slug, and a mark.
Receipt = tuple[str, str, str]


def written(receipts: Iterable[Receipt]) -> str:
    marks: dict[str, dict[str, list[str]]] = {}
    for lead, name, mark in receipts:
        marks.setdefault(lead, {}).setdefault(name, []).append(mark)
    return "\n\n".join(
        f"{lead} `{'`, `'.join(named)}`. <!-- import's marks: {' '.join(map('+'.join, named.values()))} -->"
        for lead, named in marks.items()
    )


def read(text: str) -> list[Receipt]:
    return [
        (lead, name, mark)
        for lead, names, marks in _RECEIPT.findall(text)
        for name, joined in zip(re.findall("`(.+?)`", names), marks.split(), strict=False)
        for mark in joined.split("+")
    ]


def refusal(marks: list[str]) -> str:
    """Remembers the items that were left out, so that a second import doesn't take them unasked."""
    return f"<!-- not imported: {' '.join(marks)} -->" if marks else ""


def original(key: str, mark: str, text: str, lines: str) -> str:
    """For prose whose threads may yet be edited: what `settled` needs to put an item back."""
    return (
        "<!-- taken: "
        + json.dumps([key, mark, text, lines], ensure_ascii=False).replace(">", "\\u003e")
        + " -->"
    )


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
    return _RECEIPT.sub(renamed, prose) if now else prose
