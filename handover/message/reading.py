"""Reading a commit message: its subject, its body and the threads that it names."""

from __future__ import annotations

import re
from functools import lru_cache

from handover.base.keys import NONE, as_key
from handover.base.text import one_line
from handover.message.forge_shapes import is_a_reverts_message, is_any_revert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

SQUASH_LINE = "Squashed commit of the following:"

_TRAILER = re.compile(r"([A-Za-z0-9-]+|BREAKING CHANGE):(?:\s+|$)|\(cherry picked from commit ")
_LONGEST_PARAGRAPH = 600
_PADDING = "\ufeff \t\r\n"


class Message:
    """A message as git stores it. Only \\n ends a line."""

    __slots__ = ("bad_values", "closing_lines", "keys", "lines", "thread_lines")

    def __init__(self, text: str) -> None:
        self.lines = lines = text.strip(_PADDING).split("\n")
        self.keys: list[str] = []
        self.thread_lines: list[int] = []
        # The keys on each `Closes-Thread:` line, which is one of `thread_lines` too.
        self.closing_lines: dict[int, tuple[str, ...]] = {}
        self.bad_values: list[tuple[int, str]] = []
        squashed = lines[0].rstrip() == SQUASH_LINE
        unclear: list[tuple[int, str]] = []
        for number in range(1, len(lines)):
            line = lines[number]
            if not line:
                continue
            if squashed and (len(line) - len(line.lstrip(" "))) % 4 == 0:
                line = line.lstrip(" ")
            if _names_threads(line):
                value = line.partition(":")[2]
                keys = key_list(value)
                if keys:
                    self.thread_lines.append(number)
                    self.keys += keys
                    if line[0] in "cC":
                        self.closing_lines[number] = keys
                # Git would join an indented line to this list; here it is prose.
                is_continued = (
                    "," in line
                    and line.rstrip()[-1] == ","
                    and "".join(lines[number + 1 : number + 2])[:1].isspace()
                )
                if not keys or (is_continued and lines[number + 1].strip()):
                    unclear.append((number, value.strip()))
            elif line.startswith(SQUASH_LINE):
                squashed = True
        if len(self.keys) > 1 or NONE in self.keys:
            self.keys = [key for key in dict.fromkeys(self.keys) if key != NONE]
        if unclear:
            strict = self._lines_where_keys_are_expected()
            self.bad_values = [(number, value) for number, value in unclear if number in strict]

    @property
    def subject(self) -> str:
        return self.lines[0].rstrip()

    def paragraphs(self) -> list[range]:
        """The runs of lines after the subject."""
        found, start = [], 1
        for number in range(1, len(self.lines) + 1):
            if number == len(self.lines) or not self.lines[number].strip():
                if number > start:
                    found.append(range(start, number))
                start = number + 1
        return found

    def _all_trailers(self, paragraph: range) -> bool:
        first, *rest = (self.lines[number] for number in paragraph)
        return bool(_TRAILER.match(first.lstrip())) and all(
            line[0] in " \t" or _TRAILER.match(line) or _names_threads(line) for line in rest
        )

    def _lines_where_keys_are_expected(self) -> set[int]:
        paragraphs = self.paragraphs()
        return {n for p in paragraphs if p is paragraphs[-1] or self._all_trailers(p) for n in p}

    def has_body(self) -> bool:
        in_trailer = False
        for line in self.lines[1:]:
            if not line.strip():
                in_trailer = False
            elif _names_threads(line) and key_list(line.partition(":")[2]):
                in_trailer = True
            elif not (in_trailer and line[0] in " \t"):
                if not _TRAILER.match(line):
                    return True
                in_trailer = True
        # `Why: the provider is slow` reads as a trailer only where git would take it for one.
        return any(_is_labelled_prose(self.lines[paragraph[0]]) for paragraph in self.paragraphs()[:-1])

    def body(self) -> str:
        """What follows the subject, without the lines that name threads."""
        named = set(self.thread_lines)
        return "\n".join(line.rstrip() for n, line in enumerate(self.lines) if n and n not in named).strip(
            "\n"
        )

    def first_paragraph(self) -> str:
        """Of the body, on one line. Empty if there is nothing but trailers."""
        for paragraph in self.paragraphs():
            lines = [self.lines[number] for number in paragraph if number not in self.thread_lines]
            if lines and (not self._all_trailers(paragraph) or _is_labelled_prose(lines[0])):
                return " ".join(" ".join(lines).split())
        return ""

    def abridged(self) -> str:
        """A message with the same subject and summary for each key."""
        is_a_listing = self.subject == SQUASH_LINE
        return "\n".join(self.lines) if is_a_listing else f"{self.subject}\n\n{self.first_paragraph()}"

    def part_for(self, key: str, *, closing: bool = False) -> Message:
        """Itself or, if it is only git's list of squashed commits, the last of those to name the key."""
        listed = re.split(r"(?m)^commit [0-9a-f]+.*(?:\n.+)*", "\n".join(self.lines))[1:]
        if self.subject == SQUASH_LINE:
            for text in listed:
                part = Message(re.sub(r"(?m)^ {4}|^\S.*", "", text))
                if key in (part.closings() if closing else part.keys):
                    return part.part_for(key, closing=closing)
        return self

    def summary(self) -> str:
        """The subject and the body's first paragraph: what a thread gets when nobody has described it."""
        subject, why = self.subject, one_line(self.first_paragraph(), _LONGEST_PARAGRAPH)
        return f"{subject}{'' if subject.endswith(tuple('.!?:')) else '.'} {why}" if why else subject

    def closings(self) -> dict[str, set[str]]:
        """Each key that it asks to close, with the subjects by which a revert would know the request.

        A revert asks for nothing, though it may quote the message that did.
        """
        found: dict[str, set[str]] = {}
        if not self.closing_lines or is_a_reverts_message("\n".join(self.lines[:3])):
            return found
        reverted = self.reverted_subjects()
        for number, keys in self.closing_lines.items():
            own = without_request_number(self.subject)
            squashed = self._squashed_subjects(number) or {own}
            if squashed.isdisjoint(reverted) and not any(map(is_any_revert, squashed)):
                for key in keys:
                    found.setdefault(key, {own}).update(squashed)
        found.pop(NONE, None)
        return found

    def _squashed_subjects(self, number: int) -> set[str]:
        """Those of the commits that a line came from, as git and a forge list them in a squashed message."""
        lines = [line.rstrip() for line in self.lines[:number]]
        alone = [n for n in range(number - 2, 1, -1) if not (lines[n - 1] or lines[n + 1])]
        by_git = [
            n for n in alone if self.lines[number][0] == " " and lines[n - 2].lstrip().startswith("Date: ")
        ]
        by_forge = [n for n in alone if lines[n].startswith("* ")]
        return {
            without_request_number(lines[n].removeprefix("* ").strip()) for n in by_git[:1] + by_forge[:1]
        }

    def reverted_subjects(self) -> set[str]:
        """Those that it quotes as reverted, also inside a squashed message."""
        lines = (without_request_number(line.strip().removeprefix("* ")) for line in self.lines)
        return {
            without_request_number(line[8:-1]) for line in lines if line[:8] == 'Revert "' and line[-1] == '"'
        }

    def with_threads_gathered(self, extra_keys: list[str], extra_closings: Iterable[str] = ()) -> str | None:
        """The text with one `Thread:` line a key in its final trailer block. None if it is so already."""
        keys = list(dict.fromkeys(self.keys + extra_keys))
        if self.bad_values or not (keys or self.thread_lines):
            return None
        wanted = [f"Thread: {key}" for key in keys or [NONE]]
        wanted += [f"Closes-Thread: {key}" for key in dict.fromkeys([*self.closings(), *extra_closings])]
        paragraphs = self.paragraphs()
        if paragraphs and self._git_reads_as_trailers(paragraphs[-1]):
            in_place = [self.lines[n].rstrip() for n in self.thread_lines if n in paragraphs[-1]]
            strays = [n for n in self.thread_lines if n not in paragraphs[-1] and self.lines[n][0] != " "]
            if sorted(in_place) == sorted(wanted) and not strays:
                return None
        lifted = {n for n in self.thread_lines if self.lines[n][0] != " "}
        kept: list[str] = []
        for number, line in enumerate(self.lines):
            left_a_gap = number - 1 in lifted and not line.strip() and not kept[-1].strip()
            if number not in lifted and not left_a_gap:
                kept.append(line.rstrip("\r"))
        rest = Message("\n".join(kept))
        last = rest.paragraphs()[-1:]
        if last and rest._git_reads_as_trailers(last[0]) and not _is_labelled_prose(rest.lines[last[0][0]]):
            return "\n".join([*rest.lines[: last[0][0]], *wanted, *rest.lines[last[0][0] :]]) + "\n"
        return "\n".join([*rest.lines, "", *wanted]) + "\n"

    def _git_reads_as_trailers(self, paragraph: range) -> bool:
        lines = [self.lines[number] for number in paragraph]
        continues_a_key = any(n + 1 in paragraph and self.lines[n + 1][0] in " \t" for n in self.thread_lines)
        return (
            paragraph[0] > 1
            and lines[0][0] not in " \t"
            and not continues_a_key
            and self._all_trailers(paragraph)
            and not any(line.startswith("BREAKING CHANGE") for line in lines)
        )


def without_request_number(subject: str) -> str:
    rest, _, last = subject.rpartition(" ")
    return rest if last[:2] in ("(#", "(!") and last[-1] == ")" and last[2:-1].isdigit() else subject


def _names_threads(line: str) -> bool:
    return line[:14].lower().startswith(("thread:", "closes-thread:"))


def _is_labelled_prose(line: str) -> bool:
    label, _, text = line.partition(":")
    return label.replace(" ", "").isalpha() and label.lower() != "thread" and len(text.split()) > 2


@lru_cache(maxsize=1024)
def key_list(value: str) -> tuple[str, ...]:
    """Every key in a `Thread:` value, or none if it is not a list of keys."""
    keys = []
    for part in value.strip().rstrip(",").split(","):
        key = as_key(part.strip())
        if key is None:
            return ()
        keys.append(key)
    return tuple(keys)


def keys_named(text: str) -> tuple[str, ...]:
    """`Message(text).keys`, read from the first `Thread:` on, where many messages are alike."""
    before, found, rest = text.partition("\nThread:")
    if "thread:" in before.lower() or not before[:1].isalnum() or SQUASH_LINE in before:
        return tuple(Message(text).keys)
    return _named_by(rest) if found else ()


@lru_cache(maxsize=1024)
def _named_by(rest: str) -> tuple[str, ...]:
    return tuple(Message(f"subject\nThread:{rest}").keys)
