"""`handover transcript search` and `stats`."""

from collections.abc import Sequence
from typing import NamedTuple

from handover.base.errors import Malformed
from handover.git.repository import Repository
from handover.system.progress import progress
from handover.transcripts.archive import Archive
from handover.transcripts.precision import Precision, measure, read_labels
from handover.transcripts.search import Match, Query, excerpt, matches, pick
from handover.transcripts.stats import Week, weekly

DEFAULT_LIMIT = 200


class MessagesFound(NamedTuple):
    total: int
    matches: list[Match]
    # Given in place of the matches, for a labelled sample.
    precision: Precision | None = None


class Stats(NamedTuple):
    weeks: list[Week]


@progress("searching transcripts")
def search(
    pattern: str,
    *,
    ignore_case: bool = False,
    roles: Sequence[str] = (),
    limit: int = DEFAULT_LIMIT,
    sample: int | None = None,
    seed: int = 0,
    labels: tuple[bytes, str] | None = None,
) -> MessagesFound:
    """`labels` is a labelled sample, and the name to give it in a message."""
    query = Query.of(pattern, tuple(roles), ignore_case=ignore_case)
    found = matches(Archive(Repository()), query)
    if labels is None:
        shown, total = pick(found, sample or limit, seed if sample else None)
        return MessagesFound(total, [excerpt(match, query) for match in shown])
    sheet, source = labels
    try:
        precision, total = measure(read_labels(sheet), found)
    except Malformed as fault:
        raise fault.in_file(source) from None
    return MessagesFound(total, [], precision)


@progress("counting")
def stats(*, pattern: str | None = None, ignore_case: bool = False, roles: Sequence[str] = ()) -> Stats:
    query = None if pattern is None else Query.of(pattern, tuple(roles), ignore_case=ignore_case)
    return Stats(weekly(Archive(Repository()), query))
