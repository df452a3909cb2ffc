"""Changes to an entry that no later handover has: they were made too late, or their handover was removed."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from handover.base.formatting import reads_alike
from handover.chain.ancestry import Version
from handover.chain.change import between, holds
from handover.chain.commit import UNCOMMITTED, Commit
from handover.chain.ledger import Ledger
from handover.document.entry import Entry
from handover.document.items import merged
from handover.document.next_step import NEXT, appended, step_of, without_steps


class MissedEdit(NamedTuple):
    handover: str
    # Either `edited` or `removed`.
    how: str
    commit: Commit
    # The entry that its writer had in front of them, and what they made of it.
    before: Entry | None
    after: Entry
    # False for an edit to a handover that was no longer the head, as far as history shows.
    was_current: bool = True

    def merged_into(self, now: Entry) -> Entry:
        """Both are open. Where both changed the text, the newer stays, and the story keeps the other."""
        change, markdown = between(self.before, self.after), now.markdown
        if change.append and not holds(markdown, change.append):
            markdown = appended(markdown, change.append)
        elif NEXT in change.items.clear and step_of(markdown) == step_of(
            self.before.markdown if self.before else ""
        ):
            markdown = without_steps(markdown) or markdown
        elif change.text and self.before and reads_alike(self.before.markdown, markdown):
            markdown = change.text
        earlier = self.before.items if self.before else ()
        return Entry(now.key, markdown, None, merged(earlier, [now.carried().items, self.after.items])[0])

    def is_in(self, now: Entry) -> bool:
        """Whether the entry has all that this changed."""
        before, after = self.before, self.after
        if not (now.is_open and after.is_open):
            return now.carried().reads_as(after) or (before is not None and before.reads_as(after))
        change = between(before, after)
        has_text = any(reads_alike(after.markdown, other.markdown) for other in (now, before) if other)
        has_text = has_text or holds(now.markdown, change.append or after.markdown)
        return has_text and set(self.merged_into(now).items) == set(now.carried().items)


def late_edits(ledger: Ledger) -> list[MissedEdit]:
    """The edits to a handover that the one after it didn't see, until another is written after both."""
    handovers, ancestry = ledger.handovers, ledger.ancestry
    edited = {
        name for name, versions in ancestry.versions.items() if versions[1:] and name in handovers.paths
    }
    if not edited:
        return []
    writers = sum(
        {ancestry.bit[adder.sha] for name, adder in ledger.added if _could_take_edits(ledger, name, adder)}
    )
    found: dict[tuple[str, str], MissedEdit] = {}
    for follower, adder in ledger.added:
        own = ancestry.bit[adder.sha]
        takers = ancestry.after[adder.sha] & writers & ~own | (0 if ledger.is_moved(follower, adder) else own)
        for name in sorted(edited.intersection(handovers[follower].front.follows)):
            first, *edits = ancestry.versions[name]
            taken = (
                version
                for version in reversed(edits)
                if version.commit.sha != UNCOMMITTED
                and (ancestry.after[version.commit.sha] & takers or version.commit is adder)
            )
            last = edits[-1].commit
            was_current = not ancestry.after[adder.sha] & ancestry.bit[last.sha]
            for before, after in _differences(ledger, name, next(taken, first)):
                found[name, after.key] = MissedEdit(name, "edited", last, before, after, was_current)
    return list(found.values())


def _could_take_edits(ledger: Ledger, name: str, adder: Commit) -> bool:
    """A join takes in no edit, and neither does a draft until it is brought up to date."""
    is_stale = adder.sha == UNCOMMITTED and ledger.is_moved(name, adder)
    return not (is_stale or ledger.handovers[name].is_join)


def _differences(ledger: Ledger, name: str, version: Version) -> Iterator[tuple[Entry, Entry]]:
    earlier = ledger.snapshot.documents[version.blob].entries
    for key, entry in ledger.handovers[name].entries.items():
        if not earlier.get(key, entry).carried().reads_as(entry.carried()):
            yield earlier[key].carried(), entry.carried()


def reworded_ids(ledger: Ledger) -> set[str]:
    """The handovers in which an entry was ever edited."""
    return {
        name
        for name, versions in ledger.ancestry.versions.items()
        if name in ledger.handovers.paths
        and any(any(_differences(ledger, name, version)) for version in versions[:-1])
    }


def removed_updates(ledger: Ledger, keys: Collection[str]) -> Iterator[MissedEdit]:
    """What each erased entry for these keys had changed, oldest first. A join changes nothing by itself."""
    documents, versions = ledger.snapshot.documents, ledger.ancestry.versions
    for name, entry, version, appeared in ledger.erased:
        follows = documents[version.blob].front.follows
        if entry.key not in keys or follows[1:]:
            continue
        before = None
        for other in follows:
            if other in ledger.handovers.paths:
                before = ledger.handovers[other].entries.get(entry.key)
            elif other in versions:
                before = documents[versions[other][-1].blob].entries.get(entry.key)
        before = before.carried() if before and before.is_open else None
        if not (before and before.reads_as(entry.carried())):
            yield MissedEdit(name, "removed", appeared, before, entry.carried())
