"""Sharing out the boot load's room. Each section grows by steps, and the steps are taken in order of need."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from handover.boot.section import LEGEND, Section

# More than there is of anything.
ALL = 1 << 23
# The measure that is 1 once there is room to say what was left out item by item.
LEFT_OUT = "left out"
_THE_REST = "the rest (`handover status`, `handover show`)"


class Part(NamedTuple):
    render: Callable[..., Section]
    # The names of the amounts that `render` takes.
    measures: tuple[str, ...]


class Allowance(NamedTuple):
    measure: str
    most: int
    # Less than this would be of no use, so the room is left for a later step.
    least: int = 1
    # The part of the whole room that this step may take.
    share: float = 1


def fitted(parts: list[Part], steps: list[Allowance], limit: int) -> Section:
    renders = [(cache(part.render), part.measures) for part in parts]

    def whole(amounts: dict[str, int]) -> Section:
        sections = [render(*(amounts.get(name, 0) for name in measures)) for render, measures in renders]
        left_out = tuple(item for section in sections for item in section.left_out)
        lacking = "".join(f"{section.lacks}, " for section in sections if section.lacks)
        items = "; ".join(left_out) if amounts.get(LEFT_OUT) else lacking + _THE_REST
        texts = [LEGEND, *(section.text for section in sections), f"Left out: {items}." if left_out else ""]
        return Section("\n\n".join(filter(None, texts)), left_out)

    def amount_for(step: Allowance) -> int:
        had = amounts.get(step.measure, 0)
        room = min(limit, len(whole(amounts).text) + limit * step.share)

        def is_too_much(amount: int) -> bool:
            return len(whole(amounts | {step.measure: amount}).text) > room

        # The most is tried first, since a section that is whole adds nothing to the last line.
        if had >= step.most or not is_too_much(step.most):
            return max(had, step.most)
        tried = range(max(had + 1, step.least), min(step.most, limit))
        if not tried or is_too_much(tried[0]):
            return had
        return tried[bisect_left(tried, True, lo=1, key=is_too_much) - 1]

    everything = whole({step.measure: step.most for step in sorted(steps, key=lambda step: step.most)})
    if len(everything.text) <= limit:
        return everything
    amounts: dict[str, int] = {}
    for step in steps:
        amounts[step.measure] = amount_for(step)
    return whole(amounts)
