"""What the default branch has done since HEAD left it."""

from typing import NamedTuple

from handover.branches.commits import CommitReader, work_by_thread
from handover.chain.handovers import Handovers
from handover.snapshot.cache import values
from handover.snapshot.reader import Reader

_CACHE = "ahead"


class Ahead(NamedTuple):
    # The keys that it has closed, or asked to.
    closed: list[str]
    # The id and blob of each handover that it wrote or edited.
    handovers: list[tuple[str, str]]


def ahead_of_head(reader: Reader, here: Handovers, tips: list[str], forks: list[str]) -> dict[str, Ahead]:
    """For each of the default branch's tips. `forks` are its commits that HEAD rests on."""
    git_dir, cache_key = reader.repository.git_dir, (reader.config.directory, tips, forks)
    stored = values.load(git_dir, _CACHE)
    if not (isinstance(stored, tuple) and stored[0] == cache_key):
        stored = cache_key, {tip: tuple(_ahead(reader, here, tip, forks)) for tip in tips}
        values.save(git_dir, _CACHE, stored)
    return {tip: Ahead(*row) for tip, row in stored[1].items()}


def _ahead(reader: Reader, here: Handovers, tip: str, forks: list[str]) -> Ahead:
    commits = CommitReader(reader, here, [tip], forks, []).commits_of(tip)
    closed = [
        work.key
        for work in work_by_thread(commits)
        if work.is_closing or (work.entry and work.entry[0] and not work.subject)
    ]
    return Ahead(closed, [version for commit in commits for version in commit.handovers])
