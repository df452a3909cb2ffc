"""What the writer asks of the next handover, from flags or from JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from handover.base import keys, shell
from handover.base.config import FORMAT
from handover.base.errors import CannotJudge
from handover.base.text import tidy
from handover.document.items import KINDS, ItemChange, name_of
from handover.document.lessons import LESSONS, VERIFY, Lesson, lesson_of
from handover.document.next_step import NEXT

VERBS = ("open", "reopen", "close")
FIELDS = ("format", "title", "notes", *VERBS, *KINDS, NEXT, *LESSONS)
_EXAMPLE = '{"title": "...", "open": {"some-key": "its state"}, "close": {"other-key": "what closed it"}}'


@dataclass
class Requested:
    """Two ways of asking for the same changes compare equal."""

    title: str | None = None
    notes: list[str] = field(default_factory=list)
    # For each key, the verb (open or reopen) and its text.
    openings: dict[str, tuple[str, str]] = field(default_factory=dict)
    # For each key, why it is closed. A thread may be opened and closed at once.
    closings: dict[str, str] = field(default_factory=dict)
    items: dict[str, ItemChange] = field(default_factory=dict)
    # Each key's next step. An empty one clears it.
    steps: dict[str, str] = field(default_factory=dict)
    lessons: dict[str, list[Lesson]] = field(default_factory=dict)
    # Texts to open as threads, under keys that are made for them.
    todos: list[str] = field(default_factory=list)
    # Those that came after the first.
    unused_titles: list[str] = field(default_factory=list)

    @property
    def texts(self) -> dict[str, str]:
        return self.closings | {key: text for key, (_, text) in self.openings.items()}

    @property
    def every_text(self) -> list[str]:
        texts = (text for _, text in self.openings.values())
        items = (item for change in self.items.values() for item in change.add)
        lessons = (lesson.text for some in self.lessons.values() for lesson in some)
        threads = [*texts, *self.closings.values(), *self.steps.values(), *lessons, *items, *self.todos]
        return [self.title or "", *self.notes, *self.openings, *threads]

    def add_flag(self, verb: str, value: str) -> None:
        key, equals, text = value.partition("=")
        if not equals:
            raise CannotJudge(f"`--{verb} {value[:60]}` has no `=`", _example(verb, "KEY"))
        self.add(verb, key, text)

    def add(self, verb: str, written: str, value: object) -> None:
        key = checked_key(written)
        if verb in KINDS:
            before = self.items.get(key, ItemChange())
            self.items[key] = after = before.then(verb, value)
            ways = len({item for item in after.add if name_of(item) == verb}) + (verb in after.clear)
            conflicting = ways > 1 and not KINDS[verb].repeats
        elif verb in LESSONS:
            self._add_lessons(verb, key, value)
            conflicting = False
        elif not isinstance(value, str | None):
            raise CannotJudge(f"the text of `{key}` must be a string", _EXAMPLE)
        elif verb == NEXT:
            step = "" if (value or "").strip().lower() == keys.NONE else tidy(value or "")
            conflicting = self.steps.setdefault(key, step) != step
        elif not (text := tidy(value or "")):
            raise CannotJudge(f"`{key}` has no text", _example(verb, key))
        elif verb == "close":
            conflicting = self.closings.setdefault(key, text) != text
        else:
            conflicting = self.openings.setdefault(key, (verb, text)) != (verb, text)
        if conflicting:
            raise CannotJudge(f"`{key}` is given twice, in two ways", "keep one of them")

    def _add_lessons(self, kind: str, key: str, value: object) -> None:
        """One text, or a list of them. None clears that kind."""
        texts = [value] if isinstance(value, str) else value
        if texts is None:
            before = self.items.get(key, ItemChange())
            self.items[key] = before._replace(clear=(*before.clear, kind))
        elif isinstance(texts, list) and all(isinstance(text, str) for text in texts):
            self.lessons.setdefault(key, []).extend(checked_lessons({kind: texts}))
        else:
            raise CannotJudge(f"`{kind}` of `{key}` must be a string, or a list of them", _EXAMPLE)

    def add_json(self, data: bytes, source: str) -> None:
        from handover.base.json_input import JsonInput

        given = JsonInput(data, source, _EXAMPLE)
        # All that `import --dry-run --json` printed is as good as its plan.
        is_import = isinstance(given.value, dict) and {"plan", "sections"} <= given.value.keys()
        for name, value in given.fields(
            "", given.value["plan"] if is_import else given.value, FIELDS
        ).items():
            if name == "format":
                if value != FORMAT:
                    cause = f"`format` must be the number {FORMAT}"
                    raise given.fault(name, cause, "correct it, or upgrade handover")
            elif name in (*VERBS, *KINDS, NEXT, *LESSONS):
                for key, part in given.fields(name, value).items():
                    with given.at(key):
                        self.add(name, key, part)
            elif not isinstance(value, str):
                raise given.fault(name, f"`{name}` must be a string")
            elif name == "notes":
                self.notes.append(value)
            elif self.title is None:
                self.title = value
            else:
                self.unused_titles.append(value)


def checked_lessons(given: Mapping[str, Sequence[str]]) -> list[Lesson]:
    """`given` has the texts for each kind, among any other arguments."""
    if any("\n" in tidy(text) for text in given.get(VERIFY, ())):
        cause = "`verify` has several lines, which would run together as one command"
        raise CannotJudge(cause, "join them with &&, or give each by itself")
    lessons = [lesson_of(kind, tidy(text)) for kind in LESSONS for text in given.get(kind, ())]
    for kind, text in lessons:
        if not text:
            raise CannotJudge(f"`{kind}` is empty", f"give it a text or, to remove those: --clear {kind}")
    return lessons


def checked_key(written: str) -> str:
    key = keys.as_key(written.strip())
    if key is None:
        raise CannotJudge(
            f"`{written[:60]}` is not a key: {keys.SHAPE}", f"try `{keys.slug(written) or 'a-key'}`"
        )
    if key == keys.NONE:
        raise CannotJudge("`none` is reserved for commits that advance no thread", "choose another key")
    return key


def _example(verb: str, key: str) -> str:
    return "write " + shell.command(
        f"--{verb}", f"{key}={KINDS[verb].example if verb in KINDS else 'some text'}"
    )
