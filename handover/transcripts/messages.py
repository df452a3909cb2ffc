"""A saved session as a stream of messages, each with who said it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from handover.transcripts import shapes
from handover.transcripts.archive import MAIN, Saved
from handover.transcripts.shapes import AGENT, OTHER, PERSON, TOOL_RESULT, Part, Record, as_record, text_at


class Message(NamedTuple):
    role: str
    text: str
    file: str
    line: int
    # That of its record, or else of the last record that had one.
    time: str
    by_subagent: bool


def messages(saved: Saved, only: str | None = None) -> Iterator[Message]:
    """The session's own file, then its subagents' and tools'."""
    for name in [only] if only else saved.session.files:
        if name != MAIN and not name.endswith((".jsonl", ".json")):
            for line, data in enumerate(saved.lines(name), 1):
                yield Message(
                    TOOL_RESULT, data.decode(errors="replace"), name, line, saved.session.updated, False
                )
            continue
        time = ""
        for line, record, parts in _read(saved, name):
            time = text_at(record, "timestamp") or time
            by_subagent = name != MAIN or record.get("isSidechain") is True
            for role, text in _spoken_together(parts):
                # What a subagent takes for the person is the agent that started it.
                speaker = AGENT if by_subagent and role == PERSON else role
                yield Message(speaker, text, name, line, time or saved.session.updated, by_subagent)


def _spoken_together(parts: list[Part]) -> list[Part]:
    """One prompt may come in several blocks."""
    prompts = [text for role, text in parts if role == PERSON]
    return (
        parts if len(prompts) < 2 else [*(p for p in parts if p[0] != PERSON), (PERSON, "\n".join(prompts))]
    )


def _read(saved: Saved, name: str) -> Iterator[tuple[int, Record, list[Part]]]:
    lines = saved.lines(name)
    first = next(lines, b"")
    # Older Gemini files are one object, spread over many lines.
    if first.strip() == b"{" and (whole := as_record(b"".join(saved.revision.read(name)))):
        return _records([(1, whole, b"")])
    numbered = enumerate(chain([first], lines), 1)
    return _records((line, as_record(data), data) for line, data in numbered if data.strip())


def _records(rows: Iterable[tuple[int, Record, bytes]]) -> Iterator[tuple[int, Record, list[Part]]]:
    chat, echoes = _GeminiChat(), _CodexEchoes()
    for line, record, data in rows:
        if chat.takes(line, record):
            continue
        parts: list[Part] = []
        if isinstance(record.get("message"), dict):
            parts = list(shapes.message_parts(record))
        elif isinstance(record.get("payload"), dict):
            parts = list(shapes.codex_parts(record["payload"]))
            if parts and echoes.repeats(text_at(record, "type"), parts[0]):
                continue
        yield line, record, parts or [(OTHER, data.decode(errors="replace") or shapes.flat(record))]
    yield from chat.replayed()


class _CodexEchoes:
    """Codex writes each message twice: as an event, and as an item."""

    def __init__(self) -> None:
        self._unmatched: Counter[tuple[bool, int]] = Counter()

    def repeats(self, channel: str, part: Part) -> bool:
        if part[0] not in (PERSON, AGENT):
            return False
        is_event, said = channel == "event_msg", hash((part[0], part[1].strip()))
        if self._unmatched[not is_event, said]:
            self._unmatched[not is_event, said] -= 1
            return True
        self._unmatched[is_event, said] += 1
        return False


class _GeminiChat:
    """Gemini's later records replace or rewind its earlier ones."""

    def __init__(self) -> None:
        self._messages: dict[str, tuple[int, Record]] = {}
        self._undone: list[tuple[int, Record]] = []

    def takes(self, line: int, record: Record) -> bool:
        changes = record.get("$set", record)
        if isinstance(changes, dict) and isinstance(listed := changes.get("messages"), list):
            earlier = self._messages
            usable = (message for message in listed if isinstance(message, dict))
            self._messages = {text_at(m, "id") or f"#{n}": (line, m) for n, m in enumerate(usable)}
            self._undone += [item for name, item in earlier.items() if name not in self._messages]
        elif (target := text_at(record, "$rewindTo")) in self._messages:
            names = list(self._messages)
            self._undone += [self._messages.pop(name) for name in names[names.index(target) :]]
        elif text_at(record, "id") and "content" in record and record.get("type") in ("user", "gemini"):
            self._messages[record["id"]] = (line, record)
        else:
            return False
        return True

    def replayed(self) -> Iterator[tuple[int, Record, list[Part]]]:
        for line, message in self._messages.values():
            yield line, message, list(shapes.gemini_parts(message)) or [(OTHER, shapes.flat(message))]
        for line, message in self._undone:
            yield line, message, [(OTHER, shapes.flat(message))]
