"""The one place where changes are applied to threads. No words leave an entry here without a remark."""

import datetime
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, Protocol

from handover.base.formatting import reads_alike
from handover.chain.change import CLOSE, DRAFT, FLAGS, UNWRITTEN, UPDATE, Change, holds, times_held
from handover.chain.closing import Request
from handover.chain.ledger import Ledger
from handover.document.entry import Entry, as_markdown, as_text, closing_entry
from handover.document.items import name_of
from handover.document.next_step import NEXT, appended, as_line, every_step, step_of, without_steps

_UNCOMMITTED = "which no committed handover holds"


class Hindsight(Protocol):
    """What history tells of the time since a change was made."""

    def is_named_by_others(self, change: Change) -> bool: ...

    def had_seen(self, change: Change, request: Request) -> bool: ...

    def day_of(self, request: Request) -> str: ...


class Remark(NamedTuple):
    change: Change
    text: str
    # Whether later changes, which led to this entry, have made it untrue.
    is_void: Callable[[Entry], bool]


class Applied:
    """`ledger` is the state without the draft. `squashed` has a text for each key of a squash in progress.

    A change that the draft holds already does no harm, so a `new` that is killed before it clears the
    unwritten changes is safe.
    """

    def __init__(self, ledger: Ledger, hindsight: Hindsight, squashed: Mapping[str, str]) -> None:
        self.ledger = ledger
        self.hindsight = hindsight
        self._squashed = squashed
        # Only the entries that a change has reached.
        self.entries: dict[str, Entry] = {}
        # For each of those that is now a closing, the change that closed it and the whole entry before.
        self.closed_by: dict[str, Change] = {}
        self.last_open: dict[str, Entry] = {}
        # The keys whose `Closes-Thread:` no longer decides.
        self.overruled: set[str] = set()
        self._remarks: list[Remark] = []
        # By source and key: the entry that its first change met, the text that its first line was added to,
        # and whether it has replaced the text.
        self._met: dict[tuple[str, str], Entry | None] = {}
        self._appended_to: dict[tuple[str, str], str] = {}
        self._retyped: set[tuple[str, str]] = set()

    def carried(self, key: str) -> Entry | None:
        """The key's entry if nothing changed it."""
        pending, entry = self.ledger.pending.get(key), self.ledger.next_entry_of(key)
        if entry and pending and not pending.lost and key in self._squashed:
            return entry._replace(markdown=as_markdown(self._squashed[key]))
        return entry and entry.carried()

    def entry_of(self, key: str) -> Entry | None:
        return self.entries.get(key) or self.carried(key)

    def met_by(self, source: str, key: str) -> Entry | None:
        """The entry as it was before the changes from that source."""
        return self._met.get((source, key), self.entry_of(key))

    @property
    def known(self) -> set[str]:
        return self.ledger.known | self.entries.keys()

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
        for change in changes:
            now = self.entry_of(change.key)
            self._met.setdefault((change.source, change.key), now)
            (self._close if change.verb == CLOSE else self._set)(change, now)

    def closing_for(self, key: str, request: Request) -> Change:
        """The change that a `Closes-Thread:` asks for."""
        text = as_markdown(request.subject) or "Closed by a commit."
        return Change(
            CLOSE, key, text, source=request.asker, day=self.hindsight.day_of(request), is_fresh=True
        )

    def has_met(self, key: str) -> bool:
        """Whether it is closed only because a `Closes-Thread:` asks for that."""
        request = self.ledger.closing.get(key)
        return bool(request and key in self.closed_by and self.closed_by[key].source == request.asker)

    def _set(self, change: Change, now: Entry | None) -> None:
        key = change.key
        entry = now if now and now.is_open else self._brought_back(change, now)
        text = change.text or entry.markdown
        if change.text:
            self._tell_of_replacing(change, entry, now)
            self._retyped.add((change.source, key))
        steps = every_step(text)
        if NEXT in change.items.clear:
            text = without_steps(text) or "It has no next step."
        if lines := self._not_yet_appended(change, text):
            text = appended(text, lines)
        items = change.items.applied_to(entry.items)
        self.entries[key] = Entry(key, text or "Named by a commit.", None, items)
        self._tell_of_steps(change, steps)
        self._tell_of_items(change, entry, "replaced")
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
            if how := self._what_others_did(change):
                self.remark(change, f"withdrew the closing of `{key}` ({why}): other work has since {how} it")
                return
            self.last_open[key] = now
        elif now and not self._is_committed(now):
            if not reads_alike(now.disposition, why):
                self._drop(change, now, "it is closed again, for another reason")
        elif change.source == UNWRITTEN:  # any other closing is an entry already, or was checked just now
            if now is None or not reads_alike(now.disposition, why):
                cause = "closed already" if now else "unknown here"
                self.remark(change, f"dropped the closing of `{key}` ({why}): it is {cause}")
            return
        last = self.last_open.get(key) or self.ledger.last_open(key)
        day = change.day or datetime.date.fromtimestamp(change.time).isoformat()
        items = (*change.items.add, *(last.owner_items if last else ()))
        was = last.markdown if last and self._must_keep_text(change, last) else None
        self.entries[key], self.closed_by[key] = closing_entry(key, why, day, items, was), change
        # A fold puts them in the other thread's text, and a draft's closing was told when it was made.
        if now and now.is_open and not (self.entries[key].folded_into or change.source == DRAFT):
            self._tell_of_items(change, now, "dropped")

    def _must_keep_text(self, change: Change, last: Entry) -> bool:
        """A reader takes a closing without `Was:` to leave both the text and the owner as they were."""
        carried, request = self.carried(last.key), self.ledger.closing.get(last.key)
        if Entry(
            last.key, change.text or "", "closed"
        ).was:  # or the reason's own last item would pass for it
            return True
        if carried is None or not carried.is_open:
            return last.key in self.last_open or bool(carried and carried.was)
        if not reads_alike(carried.markdown, last.markdown) or (carried.owner_items and not last.owner_items):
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

    def _tell_of_replacing(self, change: Change, old: Entry, now: Entry | None) -> None:
        key, committed = change.key, self._committed(change.key)
        if not old.markdown or reads_alike(old.markdown, change.text or ""):
            return
        if key in self.entries and not (committed and reads_alike(committed.markdown, old.markdown)):
            self.remark(
                change,
                f"replaced the text of `{key}`, {_UNCOMMITTED}: {old.text}",
                unless=lambda entry: holds(entry.markdown if entry.is_open else entry.was, old.markdown),
            )
        elif now and now.is_open and self._is_reworded(change):
            whose = "your" if change.source in (UNWRITTEN, FLAGS) else f"{change.source}'s"
            self.remark(change, f"kept {whose} text for `{key}`; other work has it as: {old.text}")

    def _tell_of_steps(self, change: Change, earlier: list[str]) -> None:
        key, committed = change.key, self._committed(change.key)
        kept = {*every_step(self.entries[key].markdown), *every_step(committed.markdown if committed else "")}
        for step in (step for step in earlier if step not in kept):
            self.remark(change, f"replaced the next step of `{key}`, {_UNCOMMITTED}: {as_text(step)}")
        theirs = (
            step_of(committed.markdown) if committed and change.seen and change.source == UNWRITTEN else None
        )
        unseen = {theirs} - {step_of(change.seen or ""), step_of(self.entries[key].markdown)}
        if theirs and unseen and theirs in earlier:
            self.remark(change, f"kept your next step for `{key}`; other work has it as: {as_text(theirs)}")

    def _tell_of_items(self, change: Change, old: Entry, done: str) -> None:
        committed = self._committed(change.key)
        kept = (*self.entries[change.key].items, *(committed.items if committed else ()))
        if lost := [
            item for item in old.items if item not in kept and name_of(item) not in change.items.clear
        ]:
            text = f"{done} ({', '.join(lost)}) of `{change.key}`, {_UNCOMMITTED}"
            self.remark(change, text, unless=lambda entry: set(lost) <= set(entry.items))

    def _overrules(self, change: Change, request: Request) -> bool:
        if change.overrules == request.commit or change.is_fresh:
            return change.overrules == request.commit
        is_typed = bool(change.text or change.append)
        return self.hindsight.had_seen(change, request) or (
            is_typed and self.hindsight.is_named_by_others(change)
        )

    def _what_others_did(self, change: Change) -> str | None:
        if self._is_reworded(change):
            return "reworded"
        return "named" if not change.is_fresh and self.hindsight.is_named_by_others(change) else None

    def _is_reworded(self, change: Change) -> bool:
        key = change.key
        before = self.met_by(change.source, key)
        if change.is_fresh or before is None or not before.is_open:
            return False
        if change.seen is None:
            return key in self.ledger.open
        # A pending thread's text follows its commits, and those are weighed apart.
        carried = self.carried(key) if key in self.ledger.pending else None
        return not (
            reads_alike(before.markdown, change.seen) or (carried and carried.markdown == before.markdown)
        )

    def _not_yet_appended(self, change: Change, text: str) -> str:
        """Without lines that the text has gained since, as from a `new` that was killed."""
        lines, place = change.append or "", (change.source, change.key)
        if change.is_fresh or place in self._retyped or not lines:
            return lines
        first, body = self._appended_to.setdefault(place, text), without_steps(f"\n{lines}").strip("\n")
        if not body or times_held(body, first) <= times_held(body, change.seen):
            return lines
        return as_line(step) if (step := step_of(f"\n{lines}")) else ""
