"""Commits that are the same work, as a backport and its original are. No rule depends on it."""

from collections.abc import Collection

from handover.chain.state import Snapshot


def copies_of(snapshot: Snapshot, keys: Collection[str]) -> dict[str, set[str]]:
    """For each commit here that names one of the keys, any others that are the same work."""
    alike: dict[tuple[str, int], set[str]] = {}
    if keys:
        for commit in snapshot.commits:
            for key in commit.keys:
                if key in keys and commit.sha:
                    alike.setdefault((key, commit.time), set()).add(commit.sha)
    checkpoint = snapshot.checkpoint
    if early := [(key, time) for key, time in alike if time <= checkpoint.advanced.get(key, -1)]:
        for moment, shas in zip(early, snapshot.relations.named_at(checkpoint.timeline, early), strict=True):
            alike[moment].update(shas)
    return snapshot.relations.copies_among([shas for shas in alike.values() if len(shas) > 1])
