"""Whose work each revert takes out. No rule depends on it."""

from collections.abc import Iterator

from handover.chain.commit import Commit
from handover.chain.state import Relations
from handover.message.forge_shapes import is_a_reverts_message, reverted_ids, reverted_names
from handover.message.rules import OWN_LANE


def may_revert(commit: Commit) -> bool:
    text = commit.message
    return ("evert" in text or "eapply" in text) and bool(
        reverted_ids(text) or is_a_reverts_message(text) or reverted_names(text)
    )


class Reverts:
    def __init__(self, commits: list[Commit], relations: Relations) -> None:
        self._relations = relations
        reverts = list(filter(may_revert, commits))
        targets = relations.reverted_by(reverts)
        self.taken_out = {revert: {target.sha for target in targets[revert.sha]} for revert in reverts}
        cancelled = set().union(*self.taken_out.values())
        # For each revert that is in force, the keys of the work that it took out.
        self.undoing = {
            revert: tuple(dict.fromkeys(self._keys_undone(revert)))
            for revert in reverts
            if revert.sha not in cancelled
        }
        # A revert that was reverted, and the one that did so, leave the work as it was.
        self.idle = {
            revert.sha
            for revert in filter(_only_reverts, reverts)
            if not self.undoing.get(revert)
            and (revert.sha in cancelled or any(map(_only_reverts, targets[revert.sha])))
        }

    def _keys_undone(self, revert: Commit) -> Iterator[str]:
        for target in self._relations.reverted_by([revert])[revert.sha]:
            if _only_reverts(target):
                for again in filter(_only_reverts, self._relations.reverted_by([target])[target.sha]):
                    yield from self._keys_undone(again)
            elif not target.message.startswith(f"{OWN_LANE}: "):  # a handover is no work
                yield from target.keys


def _only_reverts(commit: Commit) -> bool:
    """A squash may hold a revert among other work."""
    return is_a_reverts_message(commit.message) or (not commit.keys and may_revert(commit))
