"""A saved session as a stream of messages, each with who said it."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Annotated, NamedTuple

from handover.agents import every_agent
from handover.agents.shared.agent import TranscriptReader
from handover.agents.shared.records import (
    AGENT,
    OTHER,
    PERSON,
    ROLES,
    TOOL_RESULT,
    Part,
    Record,
    as_record,
    flat,
    text_at,
)
from handover.base.results import Schema
from handover.base.secrets import Masker
from handover.transcripts.archive import MAIN, Saved

Role = Annotated[str, Schema(enum=list(ROLES))]

# How this tool's hooks begin what they say to an agent, which some file as a prompt.
_OWN_WORDS = ("A handover is due:", "handover: ")


class TranscriptMessage(NamedTuple):
    role: Role
    text: str
    file: str
    line: int
    # That of its record, or else of the last record that had one.
    time: str
    by_subagent: bool


def messages(saved: Saved, only: str | None = None) -> Iterator[TranscriptMessage]:
    """The session's own file, then its subagents' and tools'."""
    for name in [only] if only else saved.session.files:
        if name != MAIN and not name.endswith((".jsonl", ".json")):
            for line, data in enumerate(saved.lines(name), 1):
                yield TranscriptMessage(
                    TOOL_RESULT, data.decode(errors="replace"), name, line, saved.session.updated, False
                )
            continue
        yield from messages_in(saved.lines(name), name, saved.session.updated)


def masked_messages(said: Iterable[TranscriptMessage]) -> Iterator[TranscriptMessage]:
    masker, previous = Masker(), None
    for message in said:
        # In a file of plain text each line is a message, so a key goes on through several.
        masker.in_key &= (message.file, message.role) == previous and "\n" not in message.text
        previous = message.file, message.role
        yield message._replace(text=masker.mask(message.text))


def messages_in(lines: Iterator[bytes], name: str, updated: str) -> Iterator[TranscriptMessage]:
    """Those of one file, which was last written at `updated`."""
    time = ""
    # Every agent is asked, since a session may be saved under one agent's name in another's format.
    readers = [agent.reader(_from_user) for agent in reversed(every_agent().values())]
    for line, record, parts in _read(_rows(lines), readers):
        time = text_at(record, "timestamp") or time
        by_subagent = name != MAIN or any(reader.is_subagents(record) for reader in readers)
        for role, text in _spoken_together(parts):
            # What a subagent takes for the person is the agent that started it.
            speaker = AGENT if by_subagent and role == PERSON else role
            yield TranscriptMessage(speaker, text, name, line, time or updated, by_subagent)


def _spoken_together(parts: list[Part]) -> list[Part]:
    """One prompt may come in several blocks."""
    prompts = [text for role, text in parts if role == PERSON]
    return (
        parts if len(prompts) < 2 else [*(p for p in parts if p[0] != PERSON), (PERSON, "\n".join(prompts))]
    )


def _from_user(text: str) -> Part:
    """Agents borrow each other's markup, so each one's counts in any transcript."""
    unwrapped = filter(None, (agent.unwrap(text) for agent in every_agent().values()))
    role, text = next(unwrapped, (PERSON, text))
    return OTHER if text.lstrip().startswith(_OWN_WORDS) else role, text


def _rows(lines: Iterator[bytes]) -> Iterable[tuple[int, Record, bytes]]:
    first = next(lines, b"")
    # A file may be one object, spread over many lines.
    if first.strip() == b"{":
        rest = list(lines)
        if whole := as_record(b"\n".join([first, *rest])):
            return [(1, whole, b"")]
        lines = iter(rest)
    numbered = enumerate(chain([first], lines), 1)
    return ((line, as_record(data), data) for line, data in numbered if data.strip())


def _read(
    rows: Iterable[tuple[int, Record, bytes]], readers: list[TranscriptReader]
) -> Iterator[tuple[int, Record, list[Part]]]:
    for line, record, data in rows:
        for reader in readers:
            if (parts := reader.read(line, record)) is not None:
                break
        else:
            parts = [(OTHER, data.decode(errors="replace") or flat(record))]
        if parts:
            yield line, record, parts
    for reader in readers:
        yield from reader.held_back()
