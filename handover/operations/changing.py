"""`handover open`, `update` and `close`. They write no handover, only unwritten changes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Literal, NamedTuple

from handover.author.changes import checked_key
from handover.author.editor import Editor
from handover.base.errors import CannotJudge, Refused
from handover.base.findings import WARNING, Finding
from handover.base.keys import NONE
from handover.base.results import Inline, Key, Wait
from handover.base.shell import command, operands
from handover.chain.change import OPEN, UPDATE, Change
from handover.chain.threads import CLOSED, State
from handover.chain.waits import awaited
from handover.document.abridging import plain_lines_of
from handover.document.entry import Entry, as_markdown, as_text
from handover.document.front_matter import FrontMatter
from handover.document.items import ItemChange, Items, values_of
from handover.document.lessons import Lesson, as_items
from handover.document.next_step import NEXT, as_line, step_of
from handover.document.writing import write_document
from handover.git.repository import Whereabouts
from handover.logbook.recording import record_changes
from handover.logbook.upcoming import Upcoming
from handover.operations.screening import screen
from handover.snapshot.reader import Reader, open_project
from handover.stories.elsewhere import look_elsewhere
from handover.stories.elsewhere.work import Elsewhere
from handover.system import locks

_NO_ITEMS = ItemChange()


class Changed(NamedTuple):
    """The thread as it now stands. Of several, it is the first."""

    ok: Literal[True]
    key: Key
    state: State
    text: str
    # A closed thread's last open text.
    about: str | None
    items: Inline[Items]
    next: str | None
    lessons: list[Lesson]
    blocked_by: list[Wait]
    # Every thread that the command changed in this way.
    keys: list[Key]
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
    lessons: Sequence[Lesson] = (),
    *,
    reopen: bool = False,
) -> Changed:
    """Without a text, a thread that is reopened has its last one again."""
    given = [key, text, step, *items.add, *(lesson.text for lesson in lessons)]
    key, markdown = checked_key(key), None if text is None and reopen else _text(text or "")
    lines = "\n".join(map(_text, _lines((), lessons, step)))
    with _editing() as editing:
        warnings = editing.rival_work(key, items)
        editing.editor.open(Change(OPEN, key, markdown, lines or None, items), reopen=reopen)
        return editing.record([key], given, warnings)


def update(
    keys: str | None,
    text: str | None = None,
    append: Sequence[str] = (),
    items: ItemChange = _NO_ITEMS,
    step: str | None = None,
    lessons: Sequence[Lesson] = (),
) -> Changed:
    """`keys` has commas between them. None stands for every stale thread."""
    is_appending = bool(append or step or lessons)
    if step is not None and step.strip().lower() == NONE:
        step, items = None, items._replace(clear=(*items.clear, NEXT))
    append = _lines(append, lessons, step)
    if text is None and not append and not any(items):
        raise CannotJudge("there is nothing to change", "handover update --help")
    markdown, lines = None if text is None else _text(text), "\n".join(map(_text, append))
    with _editing() as editing:
        chosen, warnings = editing.chosen(keys), []
        before = [old for old in map(editing.applied.entry_of, chosen) if old]
        for one in chosen:
            warnings += editing.rival_work(one, items)
            editing.editor.update(Change(UPDATE, one, markdown, lines or None, items))
        changed = editing.record(chosen, [text, *append, *items.add], warnings)
    if markdown:
        # As in `--owner Kim Lee`, where the shell makes a text of the name's last word.
        is_stray = not markdown.split()[1:] and (is_appending or values_of("owner", items.add))
        for old in before:
            changed.remarks.extend(_replaced(old, markdown, changed.remarks))
            if is_stray:
                changed.remarks.append(_stray_word(old, markdown))
    return changed


def _replaced(old: Entry, markdown: str, told: list[str]) -> list[str]:
    was, start = " ".join(plain_lines_of(old.text)), f"replaced the text of `{old.key}`"
    is_kept = not was or was in " ".join(as_text(markdown).split())
    is_told = any(remark.startswith(start) for remark in told)
    return [] if is_kept or is_told else [f"{start}, which was: {was}"]


def _stray_word(old: Entry, word: str) -> str:
    mend = command("handover", "update", *operands(old.key, old.text))
    return (
        f"replaced the whole text of `{old.key}` by the one word `{word}`. "
        f"If that belongs to a flag, quote the flag's value, and put the text back with: {mend}"
    )


def close(
    keys: str | None, why: str | None = None, into: str | None = None, lessons: Sequence[Lesson] = ()
) -> Changed:
    """`keys` is as for `update`."""
    if why is None and into is None:
        mend = command("handover", "close", ",".join(_checked(keys)) if keys else "--stale", "what closed it")
        raise CannotJudge("say why it is closed", mend)
    with _editing() as editing:
        chosen = editing.chosen(keys)
        if why and into is None:
            editing.refuse_keys_as_reason(chosen if keys else [], why)
        for key in chosen:
            if lessons:
                editing.editor.update(Change(UPDATE, key, append=_text(as_items(lessons))))
            if into is None:
                editing.editor.close(key, _text(why or ""))
            else:
                editing.editor.fold(key, checked_key(into), _text(why) if why else None)
        return editing.record(chosen, [why, into, *(lesson.text for lesson in lessons)], [])


def _checked(keys: str) -> list[str]:
    return list(dict.fromkeys(map(checked_key, keys.strip().removesuffix(",").split(","))))


class _Editing:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._upcoming = reader, Upcoming(reader)
        self.applied = self._upcoming.applied()
        self._remarks_before = self.applied.remarks
        self.editor = Editor(
            self._upcoming, self.applied, next(iter(reader.parents), None), self._refuse_if_elsewhere
        )

    def _refuse_if_elsewhere(self, key: str) -> None:
        self._elsewhere.refuse_if_there(key)

    @cached_property
    def _elsewhere(self) -> Elsewhere:
        return look_elsewhere(self._reader, self._upcoming, self._upcoming.view_of(self.applied))

    def chosen(self, keys: str | None) -> list[str]:
        if keys is not None:
            return _checked(keys)
        from handover.stories.summary import summaries

        view = self._upcoming.view_of(self.applied)
        threads = summaries(view, [*view.open, *view.pending], self._elsewhere)
        if stale := [thread.key for thread in threads if thread.stale]:
            return stale
        raise Refused(Finding("unknown-key", "no thread is stale", "handover threads"))

    def refuse_keys_as_reason(self, keys: list[str], why: str) -> None:
        others = [word for word in map(str.strip, why.split(",")) if word and word not in keys]
        if others and all(other in self.applied.known for other in others):
            cause = f"`{others[0]}` is a thread's key, not a reason"
            mend = command("handover", "close", ",".join([*keys, *others]), "what closed them")
            raise Refused(Finding("key-as-reason", cause, mend, key=others[0]))

    def rival_work(self, key: str, items: ItemChange) -> list[Finding]:
        """For a change that names an owner, or that starts a thread which another branch has already."""
        owners, is_new = values_of("owner", items.add), key not in self.applied.known
        mend = command("handover", "thread", key) + "  # shows how it stands there"
        return [
            Finding("held-elsewhere", f"`{key}` is {work.told}", mend, severity=WARNING, key=key)
            for work in (self._elsewhere.of(key) if owners or is_new else ())
            if is_new or work.holds or any(map(work.has_other_owner_than, owners))
        ]

    def _carried(self, keys: list[str]) -> Iterator[str]:
        return (entry.text for entry in map(self.applied.carried, keys) if entry)

    def record(self, keys: list[str], given: list[str | None], warnings: list[Finding]) -> Changed:
        """`given` has the texts as the user typed them."""
        upcoming, editor, key = self._upcoming, self.editor, keys[0]
        editor.require_sound_waits()
        warnings = [*warnings, *screen(self._reader, given, carried=self._carried(keys))]
        view, last = upcoming.view_of(self.applied), editor.typed[-1].change
        # What `new` could not write is refused now, while its author can still reword it.
        write_document(FrontMatter(()), view.unwritten.values(), title=None)
        remarks = [remark for remark in self.applied.remarks if remark not in self._remarks_before]
        record_changes(upcoming, editor.typed, remarks)
        self._reader.remember_keys(view)
        # An orphan that is dismissed never becomes a thread.
        is_thread = key in view.unwritten
        return Changed(
            True,
            key,
            view.state(key) or CLOSED,
            view.text_of(key) if is_thread else as_text(last.text or ""),
            view.about(key),
            view.items_of(key),
            view.step_of(key),
            view.lessons_of(key),
            awaited(key, view.awaited_entry_of),
            keys,
            len(view.unwritten_times),
            [*(remark for remark in remarks if remark not in editor.superseded_remarks), *editor.remarks],
            [*editor.warnings, *warnings, *upcoming.warnings],
            self._reader.code.repository.whereabouts,
        )


@contextmanager
def _editing() -> Iterator[_Editing]:
    with open_project() as reader, locks.locked(reader.repository.top):
        reader.repository.require_work_tree()
        yield _Editing(reader)


def _lines(lines: Sequence[str], lessons: Sequence[Lesson], step: str | None) -> list[str]:
    """To set the step, or add a lesson, is to append a line that starts with its label."""
    if step is not None and not step_of(as_line(step)):
        raise CannotJudge(
            "the next step is empty", "say what to do next or, to remove the step: --clear next"
        )
    return [*lines, *filter(None, [as_items(lessons)]), *([] if step is None else [as_line(step)])]


def _text(text: str) -> str:
    if not (markdown := as_markdown(text)):
        raise CannotJudge("the text is empty", "say where the thread stands, or what closed it")
    return markdown
