"""What sessions left unfinished on their todo lists."""

from handover.base.text import count, one_line
from handover.boot.section import Section, record, section

_HOW = "From the todo lists of this work tree's sessions. `handover new --from-todos` opens them as threads."


def todos_section(items: list[str], most: int) -> Section:
    lines = record(*(one_line(item, 200) for item in items[:most]))
    more = len(items) - len(lines)
    left_out = f"{count(more, 'unfinished todo')} (`handover new --dry-run`)" if more else ""
    return section("Unfinished todos", [_HOW, *lines] if lines else [], left_out)
