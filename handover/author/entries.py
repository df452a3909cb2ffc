"""The entries of the next handover: what waited for it, then what is asked now, then what commits ask."""

from handover.author.changes import Requested
from handover.author.editor import Editor
from handover.author.todos import key_for
from handover.base import shell
from handover.base.formatting import reads_alike
from handover.chain.applying import Applied
from handover.chain.change import DRAFT, OPEN, UNWRITTEN, UPDATE, Change
from handover.chain.lapses import untold_lapses
from handover.chain.threads import Pending
from handover.document.entry import Entry, as_markdown, as_text
from handover.document.items import REOPENED, ItemChange
from handover.document.lessons import as_items
from handover.document.next_step import NEXT, as_line


class NextEntries:
    def __init__(
        self, applied: Applied, editor: Editor, changes: Requested, recovered: dict[str, Pending]
    ) -> None:
        self._applied, self._ledger, self._editor, self._recovered = (
            applied,
            applied.ledger,
            editor,
            recovered,
        )
        self._told: list[str] = []
        self._make(changes)
        self._open_todos(changes.todos)
        self._meet_requests()

    def _make(self, changes: Requested) -> None:
        """In the order in which the commands could: closings last."""
        editor = self._editor
        for key, (verb, text) in changes.openings.items():
            if not (
                key in changes.closings
                and editor.is_closed_with_reason(key, as_markdown(changes.closings[key]))
            ):
                opening = Change(OPEN, key, as_markdown(text))
                editor.open(opening, reopen=verb == "reopen", may_reword=verb == "open")
        for key in dict.fromkeys([*changes.items, *changes.steps, *changes.lessons]):
            items, step = changes.items.get(key, ItemChange()), changes.steps.get(key)
            items = items._replace(clear=(*items.clear, NEXT)) if step == "" else items
            lines = [as_items(changes.lessons.get(key, ())), step and as_line(step)]
            editor.update(
                Change(UPDATE, key, None, as_markdown("\n".join(filter(None, lines))) or None, items)
            )
        editor.require_sound_waits()
        for key, why in changes.closings.items():
            editor.close(key, as_markdown(why))
        editor.take_in_orphans()

    def _open_todos(self, texts: list[str]) -> None:
        for text in texts:
            markdown = as_markdown(text)
            if not any(reads_alike(entry.markdown, markdown) for entry in self.entries):
                key = key_for(text, self._applied.known)
                self._editor.open(Change(OPEN, key, markdown))
                self._told.append(f"opened `{key}` from a todo: {text}")

    def _meet_requests(self) -> None:
        applied, untold = self._applied, untold_lapses(self._ledger)
        for key, request in sorted(self._ledger.requests.items()):
            entry, asker = applied.entry_of(key), request.asker
            if entry and entry.is_open and request.lapses:
                if key in untold:
                    close = shell.command("handover", "close", *shell.operands(key, request.subject))
                    cause = f"{request.lapses[0][1]}. If it is done: {close}"
                    self._told.append(f"`{key}` stays open, though {asker} asked to close it: {cause}")
            elif entry and entry.is_open and key in applied.overruled:
                carried = key in self._ledger.open and applied.carried(key) == entry
                change = shell.command("handover", "update", key, "--append", "why it stays open")
                still = f"; a later handover will close it, unless you change it: {change}" if carried else ""
                self._told.append(f"kept `{key}` open, though {asker} asks to close it{still}")
            elif entry and entry.is_open:
                applied.apply([applied.closing_for(key, request)])
        for key, closing in applied.closed_by.items():
            if closing.source not in (UNWRITTEN, DRAFT):
                self._told.append(f"closed `{key}`, as {closing.source} asked: {as_text(closing.text or '')}")

    @property
    def changed(self) -> set[str]:
        head = self._ledger.open
        return {e.key for e in self.entries if e.key not in head or head[e.key].carried() != e.carried()}

    @property
    def entries(self) -> list[Entry]:
        ledger, was_closed = self._ledger, self._ledger.handovers.has_closed
        keys = dict.fromkeys(
            [
                *ledger.open,
                *ledger.pending,
                *ledger.closed_and_named_again,
                *self._recovered,
                *self._applied.entries,
            ]
        )
        return [
            entry._replace(items=(*entry.items, REOPENED))
            if entry.is_open and was_closed(entry.key)
            else entry
            for entry in filter(None, map(self._applied.entry_of, keys))
        ]

    @property
    def remarks(self) -> list[str]:
        added = []
        for key, (commits, lost, revert, _) in self._ledger.pending.items():
            if key in self._applied.entries or not (entry := self._applied.carried(key)):
                continue
            if revert:
                added.append(f"reopened `{key}`, since commit {revert.sha[:7]} reverted its work")
            elif key in self._ledger.withdrawn:
                added.append(f"reopened `{key}`, since the handover that closed it was deleted")
            else:
                named_by = commits[-1].sha[:7] if commits else ""
                source = "its last entry" if lost else f"commit {named_by}" if named_by else "the squash"
                added.append(f"added `{key}` from {source}: {entry.text}")
        for key, pending in self._recovered.items():
            text = pending.commits[-1].summary_for(key)
            added.append(f"added `{key}` {pending.origin}: {text}")
        repeated = (key for key in self._ledger.closed_and_named_again if key not in self._applied.entries)
        added += [f"`{key}` stays closed: commits name it again, but bring no new work" for key in repeated]
        return [*added, *self._editor.remarks, *self._told]
