"""`handover open`, `update` and `close`. They write no handover, only unwritten changes."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Literal, NamedTuple

from handover.author.changes import checked_key
from handover.author.refusals import near_miss_of, require_known, require_no_cycle, require_sound_after
from handover.base.errors import CannotJudge, Refused
from handover.base.findings import WARNING, Finding
from handover.base.keys import NONE
from handover.base.results import Inline, Key
from handover.base.shell import chained, command, operands
from handover.base.text import one_line
from handover.chain.change import CLOSE, UNWRITTEN, UPDATE, Change
from handover.chain.threads import CLOSED, OPEN, State
from handover.chain.waits import awaited, unfinished
from handover.document.entry import Entry, as_markdown
from handover.document.front_matter import FrontMatter
from handover.document.items import INTO, ItemChange, Items, values_of
from handover.document.next_step import NEXT, as_line, step_of
from handover.document.writing import write_document
from handover.git.repository import Whereabouts
from handover.snapshot.reader import Reader
from handover.snapshot.upcoming import Upcoming
from handover.stories.elsewhere import start_looking
from handover.stories.elsewhere.work import Elsewhere
from handover.system import locks

_NO_ITEMS = ItemChange()


class Changed(NamedTuple):
    """The thread as it now stands."""

    ok: Literal[True]
    key: Key
    state: State
    text: str
    # A closed thread's last open text.
    about: str | None
    items: Inline[Items]
    next: str | None
    blocked_by: list[Key]
    # How many threads have unwritten changes.
    unwritten: int
    # What the change replaced or dropped.
    remarks: list[str]
    findings: list[Finding]
    place: Inline[Whereabouts]


def open_thread(
    key: str,
    text: str | None,
    items: ItemChange = _NO_ITEMS,
    step: str | None = None,
    *,
    reopen: bool = False,
) -> Changed:
    """Without a text, a thread that is reopened has its last one again."""
    key, markdown = checked_key(key), None if text is None and reopen else _text(text or "")
    lines = _with_step((), step)
    with _editing() as editor:
        view = editor.view
        if view.state(key) == OPEN:
            flags = [*items.flags, *([f"--next={step}"] if step else [])]
            mend = command("handover", "update", *flags, *operands(key, text or "where it stands"))
            cause = f"`{key}` is open already: {one_line(view.text_of(key), 200)}"
            raise Refused(Finding("open-thread", cause, mend, key=key))
        if reopen:
            editor.require_known(key)
        elif view.state(key) == CLOSED:
            raise _is_closed(key, text, items, lines)
        return editor.record(
            Change(OPEN, key, markdown, "".join(map(_text, lines)) or None, items),
            warnings=[*near_miss_of(key, view.known), *editor.rival_work(key, items)],
        )


def update(
    key: str,
    text: str | None = None,
    append: Sequence[str] = (),
    items: ItemChange = _NO_ITEMS,
    step: str | None = None,
) -> Changed:
    key, is_appending = checked_key(key), bool(append or step)
    if step is not None and step.strip().lower() == NONE:
        step, items = None, items._replace(clear=(*items.clear, NEXT))
    append = _with_step(append, step)
    if text is None and not append and not any(items):
        raise CannotJudge("there is nothing to change", "handover update --help")
    markdown, lines = None if text is None else _text(text), "\n".join(map(_text, append))
    with _editing() as editor:
        old = editor.require_live(key, text, items, append)
        changed = editor.record(
            Change(UPDATE, key, markdown, lines or None, items), warnings=editor.rival_work(key, items)
        )
    # As in `--owner Kim Lee`, where the shell makes a text of the name's last word.
    if markdown and not markdown.split()[1:] and (is_appending or values_of("owner", items.add)):
        mend = command("handover", "update", *operands(key, old.text))
        changed.remarks.append(
            f"replaced the whole text of `{key}` by the one word `{markdown}`. "
            f"If that belongs to a flag, quote the flag's value, and put the text back with: {mend}"
        )
    return changed


def close(key: str, why: str | None = None, into: str | None = None) -> Changed:
    key = checked_key(key)
    if why is None and into is None:
        raise CannotJudge("say why it is closed", command("handover", "close", key, "what closed it"))
    with _editing() as editor:
        view = editor.view
        entry = editor.require_live(key)
        if into is None:
            return editor.record(Change(CLOSE, key, _text(why or "")))
        into = checked_key(into)
        if into == key:
            raise CannotJudge(f"`{key}` can't be folded into itself", "name another key after --into")
        text = " ".join([f"Folded into `{into}`.", *([_text(why)] if why else [])])
        closing = Change(CLOSE, key, text, items=ItemChange(add=(f"{INTO} {into}",)))
        if view.state(into) is None:
            return editor.record(
                Change(OPEN, into, entry.markdown, items=ItemChange(add=entry.items)), closing
            )
        waits = values_of("after", editor.require_live(into).items)
        # It would otherwise wait for itself.
        others = [other for other in waits if unfinished(other, view.next_entry_of) != key]
        items = ItemChange(("after",)).then("after", others) if others != waits else _NO_ITEMS
        # The other thread keeps its own items, so these go into the text.
        brackets = f"({', '.join(entry.items)})" if entry.items else ""
        told = as_markdown(f"From `{key}` {brackets}") + f": {entry.markdown.strip()}"
        return editor.record(Change(UPDATE, into, append=told, items=items), closing)


class _Editor:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._upcoming = Upcoming(reader, reader.as_written())
        self._applied = self._upcoming.applied()
        self.view = self._upcoming.view(self._applied)

    def require_live(
        self, key: str, text: str | None = None, items: ItemChange = _NO_ITEMS, append: Sequence[str] = ()
    ) -> Entry:
        self.require_known(key)
        entry = self._applied.entry_of(key)
        if entry is None or self.view.state(key) == CLOSED:
            raise _is_closed(key, text, items, append)
        return entry

    def require_known(self, key: str) -> None:
        """One that only a landed branch knows is opened first, so that the change outlives that branch."""
        if key not in self.view.known and (pending := self._elsewhere.recovered.get(key)):
            text = as_markdown(pending.commits[-1].summary_for(key))
            self._upcoming.add([self._as_seen_now(Change(OPEN, key, text))], self._applied)
            self.view = self._upcoming.view(self._applied)
        for work in self._elsewhere.of(key) if key not in self.view.known else ():
            raise Refused(Finding("unknown-key", f"`{key}` is only {work.told}", work.way_there, key=key))
        require_known(key, self.view.known)

    @cached_property
    def _elsewhere(self) -> Elsewhere:
        return start_looking(self._reader)(self.view)

    def rival_work(self, key: str, items: ItemChange) -> list[Finding]:
        """For a change that names an owner, or that starts a thread which another branch has already."""
        owners, is_new = values_of("owner", items.add), key not in self.view.known
        mend = command("handover", "thread", key) + "  # shows how it stands there"
        return [
            Finding("held-elsewhere", f"`{key}` is {work.told}", mend, severity=WARNING, key=key)
            for work in (self._elsewhere.of(key) if owners or is_new else ())
            if is_new or work.holds or any(map(work.has_other_owner_than, owners))
        ]

    def record(self, *changes: Change, warnings: list[Finding] | None = None) -> Changed:
        """The result is about the last one's key."""
        upcoming, key = self._upcoming, changes[-1].key
        remarks = upcoming.add(list(map(self._as_seen_now, changes)), self._applied)
        view = upcoming.view(self._applied)
        items = {c.key: c.items for c in changes if c.verb == UPDATE or len(changes) == 1}
        require_sound_after(items, view.known, view.next_entry_of)
        if (entry := view.unwritten.get(key)) and (into := entry.folded_into):
            require_no_cycle([into], view.next_entry_of)
        # What `new` could not write is refused now, while its author can still reword it.
        write_document(FrontMatter(()), view.unwritten.values(), title=None)
        upcoming.store()
        self._reader.remember_keys(view)
        return Changed(
            True,
            key,
            view.state(key) or CLOSED,
            view.text_of(key),
            view.about(key),
            view.items_of(key),
            view.step_of(key),
            awaited(key, view.next_entry_of),
            len(view.unwritten_times),
            remarks,
            warnings or [],
            self._reader.repository.whereabouts,
        )

    def _as_seen_now(self, change: Change) -> Change:
        parents, key = self._reader.parents, change.key
        entry = self._applied.met_by(UNWRITTEN, key) if key in self.view.written.open else None
        request = self._applied.ledger.closing.get(key)
        return change._replace(
            time=int(time.time()),
            base=parents[0] if parents else None,
            seen=entry.markdown if entry and entry.is_open else None,
            overrules=request.commit if request else None,
        )


@contextmanager
def _editing() -> Iterator[_Editor]:
    with Reader() as reader, locks.locked(reader.repository.top):
        reader.repository.require_work_tree()
        yield _Editor(reader)


def _with_step(lines: Sequence[str], step: str | None) -> list[str]:
    """To set the step is to append a line that starts with `Next:`."""
    if step is not None and not step_of(as_line(step)):
        raise CannotJudge(
            "the next step is empty", "say what to do next or, to remove the step: --clear next"
        )
    return [*lines, *([] if step is None else [as_line(step)])]


def _text(text: str) -> str:
    if not (markdown := as_markdown(text)):
        raise CannotJudge("the text is empty", "say where the thread stands, or what closed it")
    return markdown


def _is_closed(key: str, text: str | None, items: ItemChange, append: Sequence[str] = ()) -> Refused:
    flags = ItemChange(add=items.add).flags
    mend = command("handover", "open", "--reopen", *flags, *operands(key, *filter(None, [text])))
    more = command("handover", "update", key, *(f"--append={line}" for line in append)) if append else ""
    return Refused(Finding("reused-key", f"`{key}` is closed", chained(mend, more), key=key))
