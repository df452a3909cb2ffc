"""The lessons in an entry's text: what was tried, what was decided, and how to verify the work."""

import re

_LESSON = re.compile(r"(?im)^(?:[-*+] +)?((?:tried|decided|verify):.*(?:\n +\S.*)*)\n?")


def split_lessons(markdown: str) -> tuple[str, list[str]]:
    """The rest of the text, and each lesson as a list item."""
    return _LESSON.sub("", markdown).rstrip(), [f"- {lesson}" for lesson in _LESSON.findall(markdown)]
