"""Who made a chain's fault: a handover's writer, or a merge, a squash, a rebase or a revert."""

from functools import cached_property

from handover.base.config import handover_id
from handover.base.findings import Finding
from handover.chain.commit import Commit
from handover.chain.ledger import Ledger
from handover.chain.reverts import may_revert
from handover.git import walk
from handover.git.repository import Repository
from handover.message.forge_shapes import pull_request_in


class Blame:
    def __init__(self, repository: Repository, ledger: Ledger) -> None:
        self._repository, self._recent = repository, ledger

    @cached_property
    def _ledger(self) -> Ledger:
        """A checkpoint hides a handover's earlier versions."""
        in_full = self._recent.snapshot.in_full
        return Ledger(in_full()) if in_full else self._recent

    def is_a_drop(self, finding: Finding) -> bool:
        """Whether a handover leaves out a thread that its writer could see."""
        name, key = handover_id(finding.path or ""), finding.key or ""
        if finding.rule == "dropped-thread":
            return any(self._saw(name, other, key) for other in self._ledger.dropped.get(key, ()))
        if finding.rule == "unlisted-thread" and key in self._ledger.unlisted:
            adders = self._ledger.ancestry.adders(name)
            return all(adder.sha != finding.commit for adder in adders) and not self._is_listed_since(key)
        return False

    def is_a_buttons(self, finding: Finding) -> bool:
        ledger, name, key = self._ledger, handover_id(finding.path or ""), finding.key or ""
        if finding.rule == "two-heads":
            return all(map(self._was_squashed, ledger.avoidable_heads))
        if finding.rule == "erased-thread":
            return not any(map(_is_by_hand, self._erasers(name, key)))
        if finding.rule == "reused-key":
            return not self._saw(name, ledger.handovers.closed_just_before(key, name) or "", key)
        if finding.rule == "unlisted-thread":
            return self._is_listed_since(key) or (self._was_squashed(name) and not self.is_a_drop(finding))
        return not self.is_a_drop(finding)

    def is_a_reverts(self, finding: Finding) -> bool:
        """For a note, or lines of the notes' log, that are gone."""
        notes = self._recent.notes
        shas = notes.removers_of(finding.path or "") if notes else set()
        return bool(shas) and all(shas) and all(map(may_revert, walk.messages_of(self._repository, shas)))

    def _saw(self, name: str, earlier: str, key: str) -> bool:
        """Whether a handover's writer had an earlier one's entry as it is now, and not a parallel edit."""
        ledger, ancestry = self._ledger, self._ledger.ancestry
        if earlier not in ancestry.versions:
            return True
        is_open = ledger.handovers[earlier].entries[key].is_open
        adders = sum(ancestry.bit[one.sha] for one in ancestry.adders(name) if not ledger.is_moved(name, one))
        first, *edits = ancestry.versions[earlier]
        seen = [first, *(edit for edit in edits if ancestry.after[edit.commit.sha] & adders)][-1]
        entry = ledger.snapshot.documents[seen.blob].entries.get(key)
        return entry is not None and entry.is_open == is_open

    def _is_listed_since(self, key: str) -> bool:
        """Once it is moved, a closing no longer covers a commit whose clock was ahead of it."""
        ledger, after = self._ledger, self._ledger.ancestry.after[self._ledger.unlisted[key][0].sha]
        return any(
            after & ledger.ancestry.bit[adder.sha]
            and ledger.is_moved(name, adder)
            and key in ledger.handovers[name].entries
            and not ledger.handovers[name].is_join
            for name, adder in ledger.added
        )

    def _was_squashed(self, name: str) -> bool:
        return any(map(_is_a_squash, self._ledger.ancestry.adders(name)))

    def _erasers(self, name: str, key: str) -> list[Commit]:
        """The commits that changed the handover so that it lost its entry."""
        ancestry, documents = self._ledger.ancestry, self._ledger.snapshot.documents
        found, after_the_entry = [], 0
        for commit, _, blob in ancestry.versions.get(name, ()):
            if key in documents[blob].entries:
                after_the_entry |= ancestry.after[commit.sha]
            elif after_the_entry & ancestry.bit[commit.sha]:
                found.append(commit)
        return found


def _is_a_squash(commit: Commit) -> bool:
    return pull_request_in(commit.message, is_merge=False) is not None


def _is_by_hand(commit: Commit) -> bool:
    return not (commit.parents[1:] or may_revert(commit) or _is_a_squash(commit))
