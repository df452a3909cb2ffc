"""The one place where changes are applied to threads. Any text that is discarded gets a remark."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, Protocol

from handover.base.formatting import reads_alike
from handover.chain.change import (
    CLOSE,
    DRAFT,
    UNWRITTEN,
    UPDATE,
    WAS,
    Change,
    as_one,
    holds,
    in_runs,
    lines_in,
    occurrences,
    own_lines,
)
from handover.chain.closing import CloseRequest
from handover.chain.ledger import Ledger
from handover.document.entry import Entry, as_markdown, as_text, closing_entry
from handover.document.items import ItemChange, name_of
from handover.document.lessons import lessons_in
from handover.document.next_step import as_line, every_step, step_of

_UNCOMMITTED = "which no committed handover holds"


class LaterHistory(Protocol):
    """What history tells of the time since a change was made."""

    def is_named_by_others(self, change: Change) -> bool: ...

    def is_reverted(self, change: Change) -> bool: ...

    def had_seen(self, change: Change, request: CloseRequest) -> bool: ...

    def day_of(self, request: CloseRequest) -> str: ...


class Remark(NamedTuple):
    change: Change
    text: str
    # Whether later changes, which led to this entry, have made it untrue.
    is_void: Callable[[Entry], bool]


class Applied:
    """`ledger` is the state without the draft. Applying a change twice is the same as once.

    `named` has a text for each key that is named only by commits that are being squashed, or were.
    """

    def __init__(self, ledger: Ledger, later: LaterHistory, named: Mapping[str, str]) -> None:
        self.ledger = ledger
        self.later = later
        self._named = named
        # Only the entries that a change has reached.
        self.entries: dict[str, Entry] = {}
        # For each of those that is now a closing, the change that closed it and the whole entry before.
        self.closed_by: dict[str, Change] = {}
        self.last_open: dict[str, Entry] = {}
        # The keys whose `Closes-Thread:` no longer decides.
        self.overruled: set[str] = set()
        self._remarks: list[Remark] = []

    def carried(self, key: str) -> Entry | None:
        """The key's entry if nothing changed it."""
        pending, entry = self.ledger.pending.get(key), self.ledger.next_entry_of(key)
        if key in self._named and not (entry and (pending is None or pending.lost)):
            return (entry or Entry(key, ""))._replace(markdown=as_markdown(self._named[key]))
        return entry and entry.carried()

    def entry_of(self, key: str) -> Entry | None:
        return self.entries.get(key) or self.carried(key)

    @property
    def known(self) -> set[str]:
        return self.ledger.known.union(self.entries, self._named)

    @property
    def remarks(self) -> dict[str, Change]:
        """Each that is still true, with the change that caused it."""
        entries = ((remark, self.entry_of(remark.change.key)) for remark in self._remarks)
        return {
            remark.text: remark.change for remark, entry in entries if not (entry and remark.is_void(entry))
        }

    def remark(self, change: Change, text: str, *, unless: Callable[[Entry], bool] = lambda _: False) -> None:
        self._remarks.append(Remark(change, text, unless))

    def apply(self, changes: Iterable[Change]) -> None:
        for run in in_runs(changes):
            now = self.entry_of(run[0].key)
            if run[0].verb == CLOSE:
                self._close(run[0], now)
            else:
                self._set(run, now)

    def closing_for(self, key: str, request: CloseRequest) -> Change:
        """The change that a `Closes-Thread:` asks for."""
        text = as_markdown(request.subject) or "Closed by a commit."
        return Change(CLOSE, key, text, source=request.asker, day=self.later.day_of(request), is_fresh=True)

    def _set(self, run: list[Change], now: Entry | None) -> None:
        key = run[0].key
        entry = now if now and now.is_open else self._brought_back(run[0], now)
        change = as_one(_without_repeats(run, entry.markdown))
        if change.source == DRAFT and _only_reformats(change) and self._is_reworded(change, now):
            change = change._replace(text=None)
        if change.text:
            self._remark_on_replacing(change, entry, now)
        changed = change.applied_to(entry)
        self.entries[key] = changed._replace(markdown=changed.markdown or "Named by a commit.")
        self._remark_on_steps(change, every_step(change.text or entry.markdown))
        self._remark_on_items(change, entry, "replaced")
        if (request := self.ledger.closing.get(key)) and self._overrules(change, request):
            self.overruled.add(key)

    def _brought_back(self, change: Change, closing: Entry | None) -> Entry:
        """The open entry to change, for a key that is closed or unknown."""
        key = change.key
        if closing and not self._is_committed(closing):
            self._drop(change, closing, "the thread is open again")
        elif change.verb == UPDATE:
            done, cause = (
                ("reopened", "other work has closed it") if closing else ("opened", "it is unknown here")
            )
            text = f"{done} `{key}`: {change.source} updates it, and {cause}"
            self.remark(change, text, unless=lambda entry: not entry.is_open)
        self.closed_by.pop(key, None)
        if whole := self.last_open.pop(key, None):
            return whole
        entry = self.ledger.last_open(key) or Entry(key, "")
        return entry._replace(markdown=change.seen or entry.markdown or (closing.markdown if closing else ""))

    def _close(self, change: Change, now: Entry | None) -> None:
        key, why = change.key, change.text or ""
        if now and now.is_open:
            if how := self._what_others_did(change, now):
                self.remark(
                    change,
                    f"withdrew the closing of `{key}` ({why}): other work has since {how} it, so it is open",
                )
                return
            self.last_open[key] = now
        elif now and not self._is_committed(now):
            if not (reads_alike(now.disposition, why) or change.source == DRAFT):
                self._drop(change, now, "it is closed again, for another reason")
        elif change.source == UNWRITTEN:  # any other closing is an entry already, or was checked just now
            if now is None or not reads_alike(now.disposition, why):
                cause = "closed already" if now else "unknown here"
                self.remark(change, f"dropped the closing of `{key}` ({why}): it is {cause}")
            return
        self.entries[key], self.closed_by[key] = self._closing_entry(change), change
        # No remark on the items if a fold keeps them, or the draft has made that remark already.
        if now and now.is_open and not (self.entries[key].folded_into or change.source == DRAFT):
            self._remark_on_items(change, now, "dropped")

    def _closing_entry(self, change: Change) -> Entry:
        key, day = change.key, change.closing_day
        last, written = (
            self.last_open.get(key) or self.ledger.last_open(key),
            Entry(key, change.text or "", day),
        )
        owners = Entry(key, "", None, change.items.add).owner_items or (last.owner_items if last else ())
        items = (*change.items.add, *owners)
        if change.source == DRAFT and (written.was or WAS in change.items.clear):
            if written.was:
                earlier = ItemChange(add=owners).applied_to(last.items if last else ())
                self.last_open[key] = Entry(key, written.was, None, earlier)
            return closing_entry(key, written.disposition, day, items, written.was)
        was = last.markdown if last and self._must_keep_text(change, last) else None
        return closing_entry(key, written.markdown, day, items, was)

    def _must_keep_text(self, change: Change, last: Entry) -> bool:
        """A reader takes a closing without `Was:` to leave both the text and the owner as they were."""
        carried, request = self.carried(last.key), self.ledger.closing.get(last.key)
        reason = Entry(last.key, change.text or "", change.closing_day)
        if reason.was:  # its own `Was:` item would be read as the earlier text
            return True
        if lessons_in(last.markdown):
            return True
        if carried is None or not carried.is_open:
            return last.key in self.last_open or bool(carried and carried.was)
        if not reads_alike(carried.markdown, last.markdown) or (carried.owner_items and not last.owner_items):
            return True
        if last.key not in self.ledger.known:
            return True
        pending = self.ledger.pending.get(last.key)
        # The commit that closes it would only be quoted a second time.
        return bool(pending and (pending.lost or not (request and change.source == request.asker)))

    def _is_committed(self, closing: Entry) -> bool:
        return closing.key not in self.entries and closing.key not in self.ledger.pending

    def _committed(self, key: str) -> Entry | None:
        """The last open entry that history can give back."""
        carried = self.carried(key)
        return carried if carried and carried.is_open else self.ledger.last_open(key)

    def _drop(self, change: Change, closing: Entry, cause: str) -> None:
        self.remark(change, f"dropped the closing of `{closing.key}` ({closing.text}): {cause}")

    def _remark_on_replacing(self, change: Change, old: Entry, now: Entry | None) -> None:
        key, committed = change.key, self._committed(change.key)
        if not old.markdown or reads_alike(old.markdown, change.text or ""):
            return
        if key in self.entries and not (committed and reads_alike(committed.markdown, old.markdown)):
            self.remark(
                change,
                f"replaced the text of `{key}`, {_UNCOMMITTED}: {old.text}",
                unless=lambda entry: holds(entry.markdown if entry.is_open else entry.was, old.markdown),
            )
        elif now and now.is_open and self._is_reworded(change, now):
            whose = "your" if change.source == UNWRITTEN else f"{change.source}'s"
            self.remark(change, f"kept {whose} text for `{key}`; someone else changed it to: {old.text}")

    def _remark_on_steps(self, change: Change, earlier: list[str]) -> None:
        key, committed = change.key, self._committed(change.key)
        kept = {*every_step(self.entries[key].markdown), *every_step(committed.markdown if committed else "")}
        for step in (step for step in earlier if step not in kept):
            self.remark(change, f"replaced the next step of `{key}`, {_UNCOMMITTED}: {as_text(step)}")
        theirs = step_of(committed.markdown) if committed and not change.is_fresh else None
        unseen = {theirs} - {change.seen_step, step_of(self.entries[key].markdown)}
        if theirs and unseen and theirs in earlier:
            self.remark(
                change, f"kept your next step for `{key}`; someone else changed it to: {as_text(theirs)}"
            )

    def _remark_on_items(self, change: Change, old: Entry, done: str) -> None:
        committed = self._committed(change.key)
        kept = (*self.entries[change.key].items, *(committed.items if committed else ()))
        if lost := [
            item for item in old.items if item not in kept and name_of(item) not in change.items.clear
        ]:
            text = f"{done} ({', '.join(lost)}) of `{change.key}`, {_UNCOMMITTED}"
            self.remark(change, text, unless=lambda entry: set(lost) <= set(entry.items))

    def _overrules(self, change: Change, request: CloseRequest) -> bool:
        if change.overrules == request.commit or change.is_fresh:
            return change.overrules == request.commit
        is_typed = bool(change.text or change.append)
        return self.later.had_seen(change, request) or (is_typed and self.later.is_named_by_others(change))

    def _what_others_did(self, change: Change, now: Entry) -> str | None:
        if self._is_reworded(change, now):
            return "reworded"
        if change.is_fresh:
            return None
        if self.later.is_reverted(change):
            return "reverted"
        return "named" if self.later.is_named_by_others(change) else None

    def _is_reworded(self, change: Change, now: Entry | None) -> bool:
        """Whether other work has changed the text since the change's author saw it."""
        key = change.key
        if change.is_fresh or now is None or not now.is_open:
            return False
        if change.seen is None:
            return key in self.ledger.open and key not in self.entries
        # A pending thread's text follows its commits, and those are checked separately.
        return key in self.ledger.open and not reads_alike(now.markdown, change.seen)


def _only_reformats(change: Change) -> bool:
    """Such a change must not overwrite someone else's edit."""
    return bool(change.text and change.seen and reads_alike(change.text, change.seen))


def _without_repeats(run: list[Change], text: str) -> list[Change]:
    """Without the lines that the text has gained since they were typed."""
    lines, kept = lines_in(text), []
    for change in run:
        added = change.append or ""
        if change.text or change.is_fresh or occurrences(added, lines) <= change.seen_copies:
            lines.update(own_lines(added))
            kept.append(change)
        else:
            step = step_of(f"\n{added}")
            kept.append(change._replace(append=as_line(step) if step else None))
    return kept
