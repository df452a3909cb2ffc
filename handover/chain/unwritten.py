"""Changes to threads that no handover holds yet, and what they make of the entries as those now are."""

import datetime
from collections.abc import Callable
from typing import NamedTuple

from handover.base.formatting import reads_alike
from handover.chain.ledger import Ledger
from handover.document.entry import Entry
from handover.document.items import ItemChange

OPEN, UPDATE, CLOSE = "open", "update", "close"


class Change(NamedTuple):
    """Texts are Markdown."""

    verb: str
    key: str
    text: str | None = None
    append: str | None = None
    items: ItemChange = ItemChange()
    time: int = 0
    # What its author had in front of them: HEAD, the open entry's text, and a standing `Closes-Thread:`.
    base: str | None = None
    seen: str | None = None
    overrules: str | None = None


# Whether someone else's commit has named the key since the change was made.
NamedByOthers = Callable[[Change], bool]


class Applied:
    """Twice gives the same entries as once, so a `new` that is killed before it clears them is safe."""

    def __init__(
        self,
        changes: list[Change],
        ledger: Ledger,
        entry_of: Callable[[str], Entry | None],
        named: NamedByOthers,
    ) -> None:
        """`entry_of` gives each key's entry before the changes."""
        self._ledger = ledger
        self._before = entry_of
        self._named_by_others = named
        self.entries: dict[str, Entry] = {}
        self.remarks: list[str] = []
        # The keys whose `Closes-Thread:` no longer decides.
        self.overruled: set[str] = set()
        self._last_open: dict[str, Entry] = {}
        self._retyped: set[str] = set()
        for change in changes:
            now = self.entries.get(change.key) or entry_of(change.key)
            if now and now.is_open:
                self._last_open[change.key] = now.carried()
            (self._close if change.verb == CLOSE else self._set)(change, now)

    def _close(self, change: Change, now: Entry | None) -> None:
        key, text = change.key, change.text or ""
        if now is None or not now.is_open:
            if now is None or not reads_alike(now.markdown, text):
                cause = "closed already" if now else "unknown here"
                self.remarks.append(f"dropped the closing of `{key}` ({text}): it is {cause}")
        elif self._is_reworded(change) or self._named_by_others(change):
            how = "reworded" if self._is_reworded(change) else "named"
            self.remarks.append(f"withdrew the closing of `{key}` ({text}): other work has since {how} it")
        else:
            day = datetime.date.fromtimestamp(change.time).isoformat()
            self.entries[key] = Entry(key, text, day, change.items.add)

    def _set(self, change: Change, now: Entry | None) -> None:
        key = change.key
        entry = self._last_open.get(key) or Entry(key, change.seen or (now.markdown if now else ""))
        if change.verb == UPDATE and not (now and now.is_open):
            cause = "other work has closed it" if now else "it is unknown here"
            self.remarks.append(
                f"{'reopened' if now else 'opened'} `{key}`: an unwritten change updates it, and {cause}"
            )
        elif (
            change.text
            and not reads_alike(change.text, entry.markdown)
            and key not in self.entries
            and self._is_reworded(change)
        ):
            self.remarks.append(f"kept your text for `{key}`; other work has it as: {entry.text}")
        text = change.text or entry.markdown
        if change.text:
            self._retyped.add(key)
        if change.append and (key in self._retyped or not self._is_appended_already(change)):
            text = f"{text}\n{change.append}".removeprefix("" if text else "\n")
        self.entries[key] = Entry(
            key, text or "Named by a commit.", None, change.items.applied_to(entry.items)
        )
        if request := self._ledger.closing.get(key):
            is_typed = bool(change.text or change.append)
            if change.overrules == request.commit or (is_typed and self._named_by_others(change)):
                self.overruled.add(key)

    def _is_reworded(self, change: Change) -> bool:
        before = self._before(change.key)
        if before is None or not before.is_open:
            return False
        if change.seen is None:
            return change.key in self._ledger.open
        return not reads_alike(before.markdown, change.seen)

    def _is_appended_already(self, change: Change) -> bool:
        """Whether the entry has gained these lines since, as from a `new` that was killed."""
        before = self._before(change.key)
        texts = (change.append, change.seen, before.markdown if before else None)
        lines, then, now = ("".join(f"\n{line}\n" for line in (text or "").split("\n")) for text in texts)
        return now.count(lines) > then.count(lines)
