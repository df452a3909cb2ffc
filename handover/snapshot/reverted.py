"""Finding the commits that a revert takes out, whether it names them by id, by request or by subject."""

from collections import defaultdict

from handover.chain.commit import Commit
from handover.git import walk
from handover.git.objects import Objects
from handover.git.repository import Repository
from handover.message.forge_shapes import names_of, reverted_ids, reverted_names
from handover.snapshot.cache import values

# How many commits one command line names.
_AT_ONCE = 500


def reverted_commits(repository: Repository, objects: Objects, reverts: list[Commit]) -> dict[str, list[str]]:
    """By each revert's id. What takes a walk to find is cached, since history doesn't change."""
    stored = values.load(repository.common_dir, "reverts")
    before = stored if isinstance(stored, tuple) else ({}, {})
    searched: dict[str, list[str]] = dict(before[0])
    brought: dict[str, list[str]] = dict(before[1])
    named = {one.sha: list(filter(None, map(objects.commit, reverted_ids(one.message)))) for one in reverts}
    unnamed = [one for one in reverts if not named[one.sha] and one.sha not in searched]
    for start in range(0, len(unnamed), _AT_ONCE):
        searched |= _search(repository, unnamed[start : start + _AT_ONCE])
    targets = {revert: shas or searched[revert] for revert, shas in named.items()}
    for sha in set().union(*targets.values()).difference(brought):
        parents = objects.real_parents(sha)
        brought[sha] = walk.ids(repository, [sha, f"^{parents[0]}"]) if parents[1:] else [sha]
    if (searched, brought) != before and not repository.shallow_boundary:
        values.save(repository.common_dir, "reverts", (searched, brought))
    return {revert: [one for sha in shas for one in brought[sha]] for revert, shas in targets.items()}


def _search(repository: Repository, reverts: list[Commit]) -> dict[str, list[str]]:
    """For each name that a revert gives, its newest ancestor of that name. One walk serves them all."""
    found: dict[str, list[str]] = {revert.sha: [] for revert in reverts}
    seekers: dict[str, dict[str, int]] = defaultdict(dict)
    # For each commit that is yet to come, a bit for each revert that descends from it.
    below: dict[str, int] = defaultdict(int)
    for index, revert in enumerate(reverts):
        for name in reverted_names(revert.message):
            seekers[name][revert.sha] = 1 << index
        for parent in revert.parents:
            below[parent] |= 1 << index
    if seekers and below:
        for commit in walk.children_first(repository, list(below)):
            mask = below.pop(commit.sha, 0)
            for parent in commit.parents:
                below[parent] |= mask
            for name in seekers.keys() & names_of(commit.message, is_merge=bool(commit.parents[1:])):
                for sha in [sha for sha, bit in seekers[name].items() if mask & bit]:
                    found[sha].append(commit.sha)
                    del seekers[name][sha]
                if not seekers[name]:
                    del seekers[name]
            if not seekers:
                break
    return found
