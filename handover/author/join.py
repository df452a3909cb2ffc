"""Joining heads. Nothing here may depend on a clock, an author or chance."""

import hashlib
from functools import cache

from handover.author.record import Written, uncommitted_paths
from handover.base.errors import Refused
from handover.chain.ledger import Ledger
from handover.chain.rules.cautions import cautions
from handover.chain.rules.files import bad_handover
from handover.chain.rules.links import broken_link
from handover.document import items
from handover.document.entry import Entry
from handover.document.front_matter import FrontMatter
from handover.document.writing import write_document
from handover.snapshot.reader import Reader


def join_heads(reader: Reader) -> Written | None:
    """None if there is nothing to join."""
    ledger, draft = _without_draft(reader, whole=False)
    # Commits behind a checkpoint are known only to be covered, not by which side.
    if len(ledger.heads) > 1 and ledger.snapshot.checkpoint.tip and _forks_before_the_checkpoint(ledger):
        ledger, draft = _without_draft(reader, whole=True)
    if faults := [*bad_handover(ledger), *broken_link(ledger)]:
        raise Refused(*faults)
    if len(ledger.heads) < 2:
        return _written_earlier(reader, ledger)
    sides = _Sides(ledger)
    entries, remarks = [], []
    for key in ledger.open:
        rivals = sides.rivals(key)
        entries.append(_combined(rivals))
        if len(rivals) > 1:
            remarks.append(f"`{key}` changed on both sides, so it stays open with both texts")
    if draft:
        remarks.append(f"the draft {draft} is not joined; move it onto the join with: handover new")
    newest = max((ledger.handovers[head].front for head in ledger.heads), key=lambda front: front.time or 0)
    front = FrontMatter(tuple(ledger.heads), date=newest.date)
    data = write_document(front, entries, title=f"Join of {len(ledger.heads)} handovers")
    name = f"join-{hashlib.sha256(data).hexdigest()[:8]}"
    if moment := newest.moment:
        name = f"{moment:%Y-%m}/{moment:%Y-%m-%d-%H%M}-{name}"
    path = f"{ledger.config.directory}/{name}.md"
    return Written(path, data, uncommitted_paths(ledger), remarks, list(cautions(ledger)))


def _written_earlier(reader: Reader, ledger: Ledger) -> Written | None:
    """A join that is still to be staged or committed."""
    handovers = ledger.handovers
    for head in (head for head in ledger.heads if handovers[head].is_join and handovers.is_uncommitted(head)):
        return Written(
            handovers.paths[head], reader.store.bytes_of(handovers.blob(head)), uncommitted_paths(ledger), []
        )
    return None


def _without_draft(reader: Reader, *, whole: bool) -> tuple[Ledger, str | None]:
    ledger = Ledger(reader.work_tree(whole=whole))
    draft = ledger.handovers.draft
    return Ledger(ledger.snapshot.without(ledger.handovers.paths[draft])) if draft else ledger, draft


def _forks_before_the_checkpoint(ledger: Ledger) -> bool:
    checkpoint = ledger.snapshot.checkpoint.paths.keys()
    return any(not checkpoint <= set(ledger.handovers.chain.behind([head])) for head in ledger.heads)


class _Sides:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._handovers = ledger.handovers
        self._uncovered = cache(self._not_covered_by)

    def rivals(self, key: str) -> list[Entry]:
        """The key's entries on the sides that no other side has overtaken."""
        last = {head: entry for head in self._ledger.heads if (entry := self._last_entry(key, head))}
        current = [
            entry
            for head, entry in last.items()
            if not any(
                _differ(entry, last[other])
                and self._is_untouched(entry, head, other)
                and not self._is_untouched(last[other], other, head)
                for other in last
            )
        ]
        return list(dict.fromkeys(current or last.values()))

    def _last_entry(self, key: str, head: str) -> Entry | None:
        if key in self._handovers[head].entries:
            return self._handovers[head].entries[key].carried()
        if key not in self._handovers.closings:
            return None
        entries = self._last_entries(key, self._handovers.chain.behind([head]))
        return max(entries, key=lambda entry: entry.is_open, default=None)

    def _last_entries(self, key: str, among: list[str]) -> list[Entry]:
        return [
            self._handovers[name].entries[key].carried() for name in self._handovers.last_listing(key, among)
        ]

    def _is_untouched(self, entry: Entry, head: str, other: str) -> bool:
        """Whether `head`'s side has left the thread as it was where the two sides parted."""
        chain = self._handovers.chain
        shared = chain.behind([head])
        own = set(chain.behind([head], but_not=[other]))
        if entry not in self._last_entries(entry.key, [name for name in shared if name not in own]):
            return False
        theirs = self._last_entry(entry.key, other)
        if not entry.is_open or (theirs and theirs.is_open):
            return True
        # Their closing stands only if it had seen all the work that this side's handovers cover.
        unseen = self._uncovered(other).get(entry.key, set())
        return not unseen - self._uncovered(head).get(entry.key, set())

    def _not_covered_by(self, head: str) -> dict[str, set[str]]:
        side = set(self._handovers.chain.behind([head]))
        uncovered = self._ledger.not_covered_by(item for item in self._ledger.added if item[0] in side)
        return {key: {commit.sha for commit in commits} for key, commits in uncovered.items()}


def _differ(one: Entry, other: Entry) -> bool:
    return one != other and (one.is_open or other.is_open)


def _combined(rivals: list[Entry]) -> Entry:
    still_open = [entry for entry in rivals if entry.is_open]
    if not still_open:
        return rivals[0]
    first = still_open[0]
    texts = [first.markdown]
    for entry in rivals:
        label = "On the other side" if entry.is_open else f"Closed on the other side on {entry.closed_on}"
        if entry.markdown != first.markdown or not entry.is_open:
            texts.append(f"{label}: {entry.markdown}".replace(": \n", ":\n", 1))
    return Entry(first.key, "\n\n".join(texts), None, items.joined([entry.items for entry in still_open]))
