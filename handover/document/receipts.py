"""The lines that `import` leaves in the prose where it took something out, so that it can be repeated.

Each has marks in a comment. They outlive the texts, which `new` may reword or close.
"""

import re
from collections.abc import Iterable

THREAD, NOTE = "Imported as", "Kept in the notes as"
RECEIPT = re.compile(rf"(?m)^({THREAD}|{NOTE}) (.*)\. <!-- (?:import's marks: )?([0-9a-f +]+) -->")
REFUSAL = re.compile(r"(?m)^<!-- not imported: ([0-9a-f ]+) -->")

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
        for lead, names, marks in RECEIPT.findall(text)
        for name, joined in zip(re.findall("`(.+?)`", names), marks.split(), strict=False)
        for mark in joined.split("+")
    ]


def refusal(marks: list[str]) -> str:
    """Remembers the items that were left out, so that a second import doesn't take them unasked."""
    return f"<!-- not imported: {' '.join(marks)} -->" if marks else ""


def without_receipts(prose: str) -> str:
    """For a reader. A heading goes too, if receipts were all that stood under it."""
    kept: list[str] = []
    # From the end: the level of the heading that comes next, or None if text does.
    next_level: int | None = 0
    is_emptied = False
    for paragraph in reversed(prose.split("\n\n")):
        left = REFUSAL.sub("", RECEIPT.sub("", paragraph))
        heading = re.fullmatch(r"(#+) .*", left)
        if left != paragraph and not left.strip():
            is_emptied = True
        elif not (is_emptied and heading and next_level is not None and next_level <= len(heading[1])):
            kept.append(left)
            next_level = len(heading[1]) if heading else None
            is_emptied = False
    return "\n\n".join(reversed(kept))
