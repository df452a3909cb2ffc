"""Where `changes` starts, when the user names no commit."""

import datetime

from handover.branches.forks import fork_from_default, fork_of
from handover.chain.timeline import Timeline
from handover.chain.view import View
from handover.git import walk
from handover.snapshot.reader import Reader


def usual_start(reader: Reader, view: View) -> str | None:
    """Where this branch left the default one or, on that, the state before the head. None for all history."""
    if fork := fork_from_default(reader):
        return fork
    starts = [_before(reader, view, head) for head in view.heads]
    start = starts[0] if starts else None
    for other in starts[1:]:
        start = start and other and fork_of(reader, start, other)
    return start


def last_before(reader: Reader, tip: str, day: str) -> str | None:
    """The commit that the branch of `tip` had reached when that day began."""
    began = datetime.datetime.fromisoformat(max(day, "1970-01-03")).timestamp()
    return walk.last_before(reader.repository, tip, int(began))


def _before(reader: Reader, view: View, head: str) -> str | None:
    """The commit of the handover that `head` follows or, if there is no one such, the parent of its own."""
    records = Timeline.of(view.written).records
    followed = {records[name][1] for name in view.handovers.chain.follows[head] if name in records}
    own = records[head][1] if head in records else ""
    if not followed:
        return None
    if len(followed) == 1 and followed != {own}:
        return followed.pop()
    return reader.objects.commit(f"{own}^" if own else "HEAD")
