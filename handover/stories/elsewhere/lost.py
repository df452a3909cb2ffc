"""Lines that a branch's commits had, and that the squash which landed them threw away."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from handover.base import shell
from handover.chain.commit import Commit
from handover.chain.threads import CLOSED
from handover.chain.view import View


class LostLine(NamedTuple):
    key: str
    branch: str
    commit: Commit
    # Whether it was a `Closes-Thread:`.
    closes: bool


def how_to_close(lines: Iterable[LostLine], is_open: set[str]) -> Iterator[str]:
    """It is left to the user, since later work on the thread may have lost its lines too."""
    for key, branch, commit, _ in {line.key: line for line in lines if line.closes}.values():
        if key in is_open:
            close = shell.command("handover", "close", *shell.operands(key, commit.reason_to_close(key)))
            yield (
                f"{branch} landed without its `Closes-Thread: {key}`. Until that branch is deleted or stale, "
                f"this is repeated. If the work is done: {close}"
            )


def still_matters(view: View, key: str, time: int, *, closes: bool) -> bool:
    """`time` is the commit's. A closing or a request from after it has settled the matter."""
    if key not in view.known:
        return True
    handovers, request = view.handovers, view.written.requests.get(key)
    closed = handovers[handovers.latest_closing(key)[0]].front.time if key in handovers.closings else None
    settled = max(closed or 0, request.time if request else 0)
    return closes and view.state(key) != CLOSED and key not in view.closing and settled < time
