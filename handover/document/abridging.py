"""An entry's text on one line, for a list of threads."""

from handover.base.text import one_line
from handover.document.lessons import without_lessons
from handover.document.next_step import without_any_steps

_CUT = " ... "


def lines_of(text: str) -> list[str]:
    """Without any step, which a view shows apart."""
    return [words for line in without_any_steps(text).split("\n") if (words := " ".join(line.split()))]


def plain_lines_of(text: str) -> list[str]:
    """For a view that shows the lessons apart too."""
    return lines_of(without_lessons(text))


def abridged(lines: list[str], limit: int, between: str = " ") -> str:
    """The first line says what the work is, and the last ones where it stands, or what was learned.

    So the middle goes.
    """
    if sum(map(len, lines)) + len(lines) - 1 <= limit or len(lines) < 2:
        return between.join(one_line(line, limit) for line in lines)
    first = one_line(lines[0], max(limit // 2, limit - len(_CUT) - len(lines[-1])))
    first, room = first.removesuffix("..."), limit - len(first) - len(_CUT)
    newest = [one_line(lines[-1], room)]
    for line in reversed(lines[1:-1]):
        room -= len(newest[-1]) + 1
        if len(line) > room:
            break
        newest.append(line)
    is_whole = first == lines[0] and len(newest) == len(lines) - 1
    return first + ("" if is_whole else _CUT.rstrip()) + between + between.join(reversed(newest))
