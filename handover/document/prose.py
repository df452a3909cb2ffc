"""What a handover says beside its fields and its entries."""

from typing import NamedTuple

from handover.base.errors import Malformed
from handover.document.outline import Outline
from handover.document.reading import split_document

DEFAULT_TITLE = "Handover"


class Prose(NamedTuple):
    title: str = ""
    text: str = ""


def prose_of(data: bytes) -> Prose:
    """Empty for a handover that can't be read, which the rules report."""
    try:
        _, outline, start = split_document(data)
    except Malformed:
        return Prose()
    return Prose(outline.title or "", _text(outline, start))


def is_only_headings(lines: list[str]) -> bool:
    """Headings alone are no prose."""
    return all(line.startswith("#") for line in lines if line)


def _text(outline: Outline, start: int) -> str:
    lines = outline.lines
    taken = {*range(start), *outline.title_lines}
    taken.update(number for _, first, end, _ in outline.items for number in range(first, end))
    for _, heading in outline.sections:
        taken.update([heading] if lines[heading].lstrip().startswith("#") else [heading - 1, heading])
        if lines[heading + 1 : heading + 3] == ["", "None."]:
            taken.add(heading + 2)
    kept = [line for number, line in enumerate(lines) if number not in taken]
    if is_only_headings(kept):
        return ""
    return "\n".join(line for before, line in zip(["", *kept], kept, strict=False) if line or before).rstrip()
