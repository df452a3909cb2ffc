"""What was tried, what was decided, and how to verify it: the lines of an entry that outlive its text."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Annotated, NamedTuple

from handover.base.results import Schema
from handover.document.lines import BULLET, LABEL, fence_after

TRIED, DECIDED, VERIFY = "tried", "decided", "verify"
# Each kind, with the help for its flag.
LESSONS = {
    TRIED: "Something that didn't work, and why.",
    DECIDED: "A decision, and its reason.",
    VERIFY: "How to check the work, such as a command.",
}

_START = rf"(?i)((?:\s*{BULLET})?(?:Was:|{LABEL})[ \t]*)?(\s*{BULLET})?({'|'.join(LESSONS)})[:\uff1a]"


class Lesson(NamedTuple):
    kind: Annotated[str, Schema(enum=list(LESSONS))]
    text: str

    @property
    def told(self) -> str:
        return f"{self.kind.title()}: {self.text}"


class _Block(NamedTuple):
    """A line or, for a lesson that is a list item, all of its lines."""

    text: str
    lesson: Lesson | None = None


def lessons_in(markdown: str) -> list[Lesson]:
    """Each on one line, since a formatter may wrap it anywhere."""
    blocks = _blocks(markdown) if _may_have_any(markdown) else ()
    return list(dict.fromkeys(block.lesson for block in blocks if block.lesson))


def without_lessons(markdown: str, kinds: Collection[str] = LESSONS) -> str:
    if not _may_have_any(markdown):
        return markdown
    kept = (block.text for block in _blocks(markdown) if not (block.lesson and block.lesson.kind in kinds))
    return "\n".join(kept).rstrip()


def lesson_of(kind: str, text: str) -> Lesson:
    """As it is typed after a flag, perhaps with its label."""
    return Lesson(kind, re.sub(rf"(?i)^{kind}[:\uff1a]\s*", "", _on_one_line(kind, text)))


def as_items(lessons: Iterable[Lesson]) -> str:
    return "\n".join(f"- {lesson.told}" for lesson in lessons)


def items_in(markdown: str) -> dict[Lesson, str]:
    """Each lesson as a list item, with the lines that it was written in if it is one already."""
    items: dict[Lesson, str] = {}
    for text, lesson in _blocks(markdown) if _may_have_any(markdown) else ():
        if lesson:
            is_item = re.match(rf"(?i)- {lesson.kind}", text)
            items.setdefault(lesson, text if is_item else as_items([lesson]))
    return items


def with_lessons_last(markdown: str) -> str:
    """As list items. A plain line below one would read as part of it, so they go to the end."""
    items = items_in(markdown)
    return "\n".join([without_lessons(markdown), *items.values()]) if items else markdown


def _on_one_line(kind: str, text: str) -> str:
    """A command keeps its spaces, and those in a code block stay apart."""
    if kind != VERIFY:
        return " ".join(text.split())
    joined, gap = "", ""
    fence: str | None = None
    for line in filter(None, map(str.strip, text.split("\n"))):
        was_in_fence, fence = bool(fence), fence_after(fence, line)
        if was_in_fence != bool(fence):  # the fence's own line
            continue
        if fence and line.endswith("\\"):
            joined, gap = joined + gap + line[:-1].rstrip(), " "
        else:
            joined, gap = joined + gap + line, "; " if fence else " "
    return joined


def _may_have_any(markdown: str) -> bool:
    lower = markdown.lower().replace("\uff1a", ":")
    return "tried:" in lower or "decided:" in lower or "verify:" in lower


def _blocks(markdown: str) -> Iterator[_Block]:
    lines, fence = markdown.split("\n")[::-1], None
    while lines:
        line = lines.pop()
        fence, was_in_fence = fence_after(fence, line), fence
        start = None if was_in_fence else re.match(_START, line)
        if start is None:
            yield _Block(line)
            continue
        own, depth = [line], _indent(line)
        while start[2] and lines and lines[-1].strip() and _indent(lines[-1]) > depth:
            own.append(lines.pop())
        words = _on_one_line(start[3].lower(), "\n".join(own)[start.end() :])
        yield _Block("\n".join(own), Lesson(start[3].lower(), words) if words else None)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
