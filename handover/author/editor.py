"""Every way to change a thread comes through here: `open`, `update`, `close`, and the flags of `new`."""

import time
from collections.abc import Callable

from handover.author.refusals import near_miss_of, require_known, require_no_cycle, require_sound_after
from handover.base.errors import CannotJudge, Refused
from handover.base.findings import WARNING, Finding
from handover.base.formatting import reads_alike
from handover.base.keys import is_in_another_project
from handover.base.shell import chained, command, operands
from handover.base.text import one_line
from handover.chain.applying import Applied
from handover.chain.change import CLOSE, OPEN, UPDATE, Change, between
from handover.chain.waits import unfinished
from handover.document.entry import Entry, as_markdown, as_text
from handover.document.items import INTO, ItemChange, values_of
from handover.logbook.orphans import Orphan
from handover.logbook.places import PUSHED
from handover.logbook.records import DISMISSAL, TAKING_IN, ChangeRecord, new_id
from handover.logbook.upcoming import Upcoming

_NO_ITEMS = ItemChange()


class Editor:
    """It records nothing itself. `refuse_if_elsewhere` may know where a key is that is unknown here."""

    def __init__(
        self,
        upcoming: Upcoming,
        applied: Applied,
        head: str | None,
        refuse_if_elsewhere: Callable[[str], None],
    ) -> None:
        self._upcoming, self._applied, self._ledger = upcoming, applied, applied.ledger
        self._head, self._refuse_if_elsewhere, self._command = head, refuse_if_elsewhere, new_id()
        self.typed: list[ChangeRecord] = []
        self.warnings: list[Finding] = []
        self.remarks: list[str] = []
        # Remarks of `applied` that are not printed, since `remarks` has a clearer one.
        self.superseded_remarks: list[str] = []

    def open(self, change: Change, *, reopen: bool = False, may_reword: bool = False) -> None:
        """Without a text, a thread that is reopened has its last one again."""
        key, now = change.key, self._applied.entry_of(change.key)
        if now and not now.is_open:
            if not reopen:
                raise _is_closed(change)
            self._reopen(change)
        elif now and self._is_open(key) and not (may_reword or (reopen and self._may_reopen(change, now))):
            flags = [*change.items.flags, *([f"--append={as_text(change.append)}"] if change.append else [])]
            mend = command(
                "handover", "update", *flags, *operands(key, as_text(change.text or "where it stands"))
            )
            raise Refused(
                Finding("open-thread", f"`{key}` is open already: {one_line(now.text, 200)}", mend, key=key)
            )
        else:
            if reopen and not self._orphans_of(key):
                self._require_known(key)
            self.warnings += [] if self._orphans_of(key) else near_miss_of(key, self._applied.known)
            self._add(change, orphans=[] if now else self._orphans_of(key))

    def _is_open(self, key: str) -> bool:
        """Rather than pending."""
        return key in self._ledger.open or key in self._applied.entries

    def _may_reopen(self, change: Change, now: Entry) -> bool:
        """If the draft shows it closed, or this only repeats a command whose commit failed."""
        key, drafted = change.key, self._upcoming.written.entry_of(change.key)
        if (
            drafted
            and not drafted.is_open
            and (key not in self._applied.entries or key in self._ledger.closing)
        ):
            return True
        return self._ledger.handovers.has_closed(key) and reads_alike(now.markdown, change.text or "")

    def _reopen(self, change: Change) -> None:
        key, closing, handovers = change.key, self._applied.entry_of(change.key), self._ledger.handovers
        is_committed = key not in self._applied.entries and key in handovers.closings
        if closing and not is_committed and (into := closing.folded_into):
            self._unfold(key, into)
        self._add(change, orphans=self._orphans_of(key))
        now, earlier = (
            self._applied.entries[key].items,
            handovers.items_before_closing(key) if is_committed else (),
        )
        given = {item.partition(" ")[0] for item in (*now, *change.items.clear)}
        if lacking := ItemChange(
            add=tuple(item for item in earlier if item.partition(" ")[0] not in given)
        ).add:
            flags = ItemChange(add=lacking).flags
            mend = f". To set them again: {command('handover', 'update', key, *flags)}" if flags else ""
            self.remarks.append(
                f"`{key}` had ({', '.join(lacking)}) when it was closed, which were not restored{mend}"
            )

    def _unfold(self, key: str, into: str) -> None:
        other, folded = self._applied.entry_of(into), self._applied.last_open.get(key)
        if other and other.is_open and folded and (told := f"\n{_as_folded(folded)}") in other.markdown:
            told_already = self._applied.remarks
            self._add(between(other, other._replace(markdown=other.markdown.replace(told, "", 1).rstrip())))
            self.superseded_remarks = [
                remark for remark in self._applied.remarks if remark not in told_already
            ]
            self.remarks.append(f"took the text of `{key}` back out of `{into}`")

    def update(self, change: Change) -> None:
        now = self._applied.entry_of(change.key)
        if now is None and (orphans := self._orphans_of(change.key)):
            self._add(change._replace(verb=OPEN), orphans=orphans)
        else:
            self._require_live(change)
            self._add(change)

    def close(self, key: str, why: str) -> None:
        """A closing that no commit holds may be given another reason."""
        closing, now = Change(CLOSE, key, why), self._applied.entry_of(key)
        if (
            not (now and now.is_open)
            and key not in self._applied.entries
            and (orphans := self._orphans_of(key, pushed_too=True))
        ):
            self._add(closing, orphans=orphans, role=DISMISSAL)
            self.remarks += [f"dismissed, in this clone only: {orphan.told}" for orphan in orphans]
            return
        if not (
            self.is_closed_with_reason(key, why)
            or key in self._applied.entries
            or key in self._ledger.pending
        ):
            self._require_live(Change(CLOSE, key))
        self._add(closing)

    def is_closed_with_reason(self, key: str, why: str) -> bool:
        """Repeating a closing is no error: a hint may be pasted after the logbook has restored it."""
        now = self._applied.entry_of(key)
        return bool(now and not now.is_open and reads_alike(now.disposition, why))

    def fold(self, key: str, into: str, why: str | None) -> None:
        if into == key:
            raise CannotJudge(f"`{key}` can't be folded into itself", "name another key after --into")
        applied = self._applied
        for one in (key, into):
            if applied.entry_of(one) is None and (orphans := self._orphans_of(one)):
                self._add(Change(OPEN, one), orphans=orphans)
        entry = self._require_live(Change(CLOSE, key))
        if applied.entry_of(into) is None:
            self._add(Change(OPEN, into, entry.markdown, items=ItemChange(add=entry.items)))
        else:
            waits = values_of("after", self._require_live(Change(CLOSE, into)).items)
            # It would otherwise wait for itself.
            others = [other for other in waits if unfinished(other, applied.entry_of) != key]
            items = ItemChange(("after",)).then("after", others) if others != waits else _NO_ITEMS
            self._add(Change(UPDATE, into, append=_as_folded(entry), items=items))
        text = " ".join([f"Folded into `{into}`.", *filter(None, [why])])
        self._add(Change(CLOSE, key, text, items=ItemChange(add=(f"{INTO} {into}",))))
        require_no_cycle([into], applied.entry_of)
        # Neither half may be written without the other.
        work = tuple(dict.fromkeys(sha for one in self.typed for sha in one.work))
        self.typed = [one._replace(work=work) for one in self.typed]

    def take_in_orphans(self) -> None:
        """Those of the threads that are open here."""
        for orphan in self._orphans():
            now = self._applied.entry_of(orphan.key)
            if now and now.is_open and orphan.cause != PUSHED:
                self._add(Change(UPDATE, orphan.key), orphans=[orphan], role=TAKING_IN)
                self.remarks.append(f"took in {orphan.told}")

    def require_sound_waits(self) -> None:
        changes = (one.change for one in self.typed if one.change.verb != CLOSE)
        waits = {change.key: change.items for change in changes if values_of("after", change.items.add)}
        require_sound_after(waits, self._applied.known, self._applied.entry_of)
        for key, items in waits.items():
            for wait in filter(is_in_another_project, values_of("after", items.add)):
                # It may be on a branch there, or be known on another machine.
                if doubt := self._upcoming.other_projects.thread(wait).doubt:
                    cause, mend = f"`{key}` is held after `{wait}`, but {doubt}", "handover projects"
                    self.warnings.append(Finding("unknown-wait", cause, mend, severity=WARNING, key=key))

    def _require_live(self, change: Change) -> Entry:
        self._require_known(change.key)
        entry = self._applied.entry_of(change.key)
        if entry is None or not entry.is_open:
            raise _is_closed(change)
        return entry

    def _require_known(self, key: str) -> None:
        if self._applied.entry_of(key) is None:
            self._refuse_if_elsewhere(key)
            if pushed := self._orphans_of(key, pushed_too=True):
                cause = f"`{key}` is only on {pushed[0].branch}, which is gone, and may have been merged"
                raise Refused(Finding("unknown-key", cause, "git fetch", key=key))
            require_known(key, self._applied.known)

    def _orphans(self) -> list[Orphan]:
        upcoming = self._upcoming
        return upcoming.orphans(upcoming.view_of(self._applied)) if upcoming.has_orphans else []

    def _orphans_of(self, key: str, *, pushed_too: bool = False) -> list[Orphan]:
        """One of a pushed branch may be dismissed, but a fetch must come before it is taken in."""
        return [one for one in self._orphans() if one.key == key and (pushed_too or one.cause != PUSHED)]

    def _add(self, change: Change, *, orphans: list[Orphan] | None = None, role: str | None = None) -> None:
        key, applied, upcoming = change.key, self._applied, self._upcoming
        now, handovers = applied.entry_of(key), self._ledger.handovers
        # If a squash dropped the key's trailer, open it now, since its branch may soon be deleted.
        if (
            now
            and not change.is_empty
            and key in upcoming.lost_trailers.pending
            and key not in applied.entries
            and change.verb != OPEN
        ):
            self._add(Change(OPEN, key, now.markdown))
        request = self._ledger.closing.get(key)
        change = change.made_on(now)._replace(
            time=int(time.time()),
            base=self._head,
            overrules=request.commit if request else None,
            closed_in=handovers.latest_closing(key)[0] if handovers.has_closed(key) else None,
            is_fresh=True,
        )
        name, place = (
            f"{self._command}.{len(self.typed)}",
            (upcoming.book.worktree, upcoming.branches.checked_out),
        )
        ids = tuple(one for orphan in orphans or () for one in orphan.ids)
        typed = upcoming.with_work(ChangeRecord(name, self._command, *place, change, role=role, orphans=ids))
        self.typed.append(typed)
        upcoming.add(typed, applied)


def _as_folded(entry: Entry) -> str:
    """The other thread keeps its own items, so these go into the text."""
    brackets = f"({', '.join(entry.items)})" if entry.items else ""
    return as_markdown(f"From `{entry.key}` {brackets}") + f": {entry.markdown.strip()}"


def _is_closed(change: Change) -> Refused:
    key, text = change.key, change.text and as_text(change.text)
    mend = command(
        "handover",
        "open",
        "--reopen",
        *ItemChange(add=change.items.add).flags,
        *operands(key, *filter(None, [text])),
    )
    more = command("handover", "update", key, f"--append={as_text(change.append)}") if change.append else ""
    return Refused(Finding("reused-key", f"`{key}` is closed", chained(mend, more), key=key))
