"""A thread's next step, in its entry's text: finding it, and changing the text around it."""

import re
from functools import lru_cache, reduce
from typing import NamedTuple

from handover.document.lessons import items_in, lessons_in, with_lessons_last
from handover.document.lines import BULLET, LABEL, fence_after

NEXT = "next"

_OTHERS = rf"(?<=\n){LABEL}"


class _Parts(NamedTuple):
    # The thread's own lines. Those of a step that is a list item are one block.
    blocks: tuple[str, ...]
    # The blocks that are steps or were, the one that counts last.
    steps: tuple[int, ...]
    others: str

    def without(self, places: tuple[int, ...]) -> str:
        kept: list[str] = []
        for place, block in enumerate(self.blocks):
            leaves_a_gap = place - 1 in places and not block and kept[-1:] in ([], [""])
            kept += [] if place in places or leaves_a_gap else [block]
        return "\n".join(kept).rstrip()

    @property
    def step(self) -> str:
        return self.blocks[self.steps[-1]] if self.steps else ""


def step_of(markdown: str) -> str | None:
    """On one line, since a formatter may wrap it anywhere."""
    return _words_of(_parts(markdown).step) or None if NEXT in markdown.lower() else None


def every_step(markdown: str) -> list[str]:
    parts = _parts(markdown)
    return [_words_of(parts.blocks[place]) for place in parts.steps]


def as_line(step: str) -> str:
    """What to append so that this becomes the step."""
    return "Next: " + re.sub(r"(?i)^next[:\uff1a]\s*", "", " ".join(step.split()))


def without_steps(markdown: str) -> str:
    return with_step(markdown, None) if NEXT in markdown.lower() else markdown


def without_any_steps(markdown: str, *, is_own: bool = True) -> str:
    """For a view that shows the thread's step apart. Another's is reworded, so that it can't pass for it."""
    if NEXT not in markdown.lower():
        return markdown
    parts = _parts(markdown)
    theirs = f"(its step: {_words_of(parts.step)})" if parts.steps and not is_own else ""
    others = without_any_steps(parts.others, is_own=False)
    return "\n".join([parts.without(parts.steps), *filter(None, [theirs, others])])


def with_step(markdown: str, step: str | None) -> str:
    """In place of all that it has."""
    parts = _parts(markdown)
    if not (parts.steps or step):
        return markdown
    return _composed(parts.without(parts.steps), f"- {as_line(step)}" if step else "", parts.others)


def appended(markdown: str, lines: str) -> str:
    """They go above the lessons and the step. A fold goes below, so that those stay the thread's own."""
    old, new = _parts(markdown), _parts(f"\n{lines}")
    if not (old.steps or new.steps or lessons_in(markdown) or lessons_in(lines)):
        # In a paragraph of its own, which no formatter can join to the line above.
        gap = "\n\n" if _parts(new.others).steps and not new.without(()) else "\n"
        return f"{markdown}{gap}{lines}" if markdown else lines
    own = old.without(old.steps if new.steps else old.steps[-1:])
    own = own + new.without(new.steps) if own else new.without(new.steps).removeprefix("\n")
    step = f"- {as_line(_words_of(new.step))}" if new.steps else old.step
    return _composed(with_lessons_last(own), step, "\n\n".join(filter(None, (old.others, new.others))))


def with_lessons_of(earlier: str, markdown: str) -> str:
    """A new text keeps them."""
    has = lessons_in(markdown)
    lacking = [item for lesson, item in items_in(earlier).items() if lesson not in has]
    return appended(markdown, "\n".join(lacking)) if lacking else markdown


def bare(line: str) -> str:
    """Without its indent, its bullet, and any label that a closing, a fold or a join has put before it."""
    return re.sub(rf"^(?:\s+|{BULLET}|Was:|{LABEL})+", "", line)


def is_plain(lines: str) -> bool:
    """Whether adding these lines leaves the next ones to go where they would have gone without them."""
    return not re.search(rf"```|~~~|{_OTHERS}|\n\s|(?i:was:)", f"\n{lines}")


def added_lines(before: str, after: str) -> str | None:
    """What `appended` would make the one text into the other with, if anything does."""
    old, new = without_steps(before), without_steps(after)
    step = step_of(after)
    changed = [as_line(step)] if step and step != step_of(before) else []
    more = [new.removeprefix(f"{old}\n")] if new != old else []
    had = set(old.split("\n"))
    between = [line for line in new.split("\n") if line not in had] if lessons_in(old) else []
    candidates = (
        after.removeprefix(f"{before}\n"),
        *("\n".join([*one, *changed]) for one in (more, between)),
    )
    return next((lines for lines in candidates if lines and appended(before, lines) == after), None)


def _composed(own: str, step: str, others: str) -> str:
    if step and (fence := _open_fence(own)):
        own += f"\n{fence}"
    if own or step[:1].isalpha():
        own = "\n".join(filter(None, (own, step)))
    elif step:  # a list can't start on its entry's first line
        own = f"\n{step}"
    return "\n\n".join(filter(None, (own, others)))


def _words_of(block: str) -> str:
    return " ".join(re.split("[:\uff1a]", block, maxsplit=1)[-1].split())


@lru_cache(maxsize=64)
def _parts(markdown: str) -> _Parts:
    border = re.search(_OTHERS, markdown)
    own = markdown[: border.start()].rstrip() if border else markdown
    blocks: list[str] = []
    items, lines, fence = [], [], None
    # The indent of the item that is being read whole: a step, or a `Was:`, in which nothing is one.
    indent: int | None = None
    for line in own.split("\n"):
        depth = len(line) - len(line.lstrip())
        if indent is not None and line and depth > indent:
            blocks += [blocks.pop() + "\n" + line] if blocks[-1] else [line]
            continue
        indent = indent if not line else None
        fence, was_in_fence = fence_after(fence, line), fence
        if not was_in_fence and (label := re.match(rf"(?i)\s*{BULLET}(next|was)[:\uff1a]", line)):
            indent = depth
            items += [len(blocks)] if label[1].lower() == NEXT else []
        elif not was_in_fence and line[:5].lower() in ("next:", "next\uff1a"):
            lines.append(len(blocks))
        blocks.append(line)
    steps = tuple(place for place in (*lines, *items) if _words_of(blocks[place]))
    return _Parts(tuple(blocks), steps, markdown[border.start() :] if border else "")


def _open_fence(text: str) -> str | None:
    return reduce(fence_after, text.split("\n"), None)
