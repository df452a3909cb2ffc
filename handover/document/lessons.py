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
    return Lesson(kind, re.sub(rf"(?i)^{kind}[:\uff1a]\s*", "", " ".join(text.split())))


def as_items(lessons: Iterable[Lesson]) -> str:
    return "\n".join(f"- {lesson.told}" for lesson in lessons)


def with_lessons_last(markdown: str) -> str:
    """As list items. A plain line below one would read as part of it, so they go to the end."""
    blocks = list(_blocks(markdown)) if _may_have_any(markdown) else []
    lessons = {block.lesson: block.text for block in reversed(blocks) if block.lesson}
    if not lessons:
        return markdown
    items = [
        lessons[lesson] if lessons[lesson].startswith("- ") else as_items([lesson])
        for lesson in lessons_in(markdown)
    ]
    return "\n".join([without_lessons(markdown), *items])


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
        words = " ".join("\n".join(own)[start.end() :].split())
        yield _Block("\n".join(own), Lesson(start[3].lower(), words) if words else None)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
