"""The top-level Markdown blocks of a handover: headings, list items, and what a reader can't see.

This follows CommonMark as far as entries need, at a fraction of a full parser's cost. Where a
reader could take a line for an entry and CommonMark doesn't, it reports a fault.
"""

import re

from handover.base.errors import Malformed
from handover.document.sections import holds_a_sections_name, section_named

# The patterns that few handovers need are left as text, to be compiled on first use.
_KEYED = r"(?:`[\w.-]+`|\*\*[\w.-]+\*\*|[\w.-]+)\s?(?:\([^()]*\))?:\s"
# A line that stands for a heading, such as `Open threads:` or `**Open**`.
_LABEL = re.compile(r"[#*_\u200b\ufeff].*|.*:|(?i:open|closed) threads")
_LONGEST_LABEL = 40
_HEADING = re.compile(r"(#{1,6})(?:[ \t]+(.*)|$)")
_UNDERLINE = re.compile(r"=+|-+")
_RULE = re.compile(r"([-*_])(?:[ \t]*\1){2,}+")
_BULLET = re.compile(r"([-*+]|[0-9]{1,9}[.)])([ \t]+|$)")
_FENCE = re.compile(r"`{3,}+(?=[^`]*$)|~{3,}")
_CONFLICT = re.compile(r"(?:<{7}|>{7}|\|{7})(?: |$)")
_LOOKS_LIKE_ENTRY = (
    r"[>|\s]*+(?:(?:[-*+]|[0-9]{1,9}[.)])\s|[\u2022\u25e6\u2013\u2014]|-\w[\w.-]*:\s"
    r"|(?:[-*+]|[0-9]{1,9}[.)]|#+\s)?(?:`[\w.-]+`|\*\*[\w.-]+\*\*)\s?(?:\([^()]*\))?\s?[:|])"
)
_HTML_ENDS = [
    (r"<!--", r"-->"),
    (r"(?i)<(?:script|pre|style|textarea)(?:[\s>]|$)", r"(?i)</(?:script|pre|style|textarea)>"),
    (r"<\?", r"\?>"),
    (r"<!\[CDATA\[", r"\]\]>"),
    (r"<![A-Za-z]", r">"),
    (
        r"(?i)</?(?:article|aside|blockquote|center|details|dd|div|dl|dt|figure|footer|form|h[1-6]|header|hr"
        r"|li|main|nav|ol|p|section|summary|table|tbody|td|th|thead|tr|ul)(?:\s|/?>|$)",
        r"^$",
    ),
]
# In place of a paragraph's first line: it is inside a block quote, so no underline makes it a heading.
_QUOTED = -1
_LONE_TAG = r"</?[A-Za-z][A-Za-z0-9-]*(?:\s[^<>]*)?/?>$"


class Outline:
    """Line numbers here are indexes into `lines`, which have no trailing space."""

    def __init__(self, lines: list[str], start: int = 0) -> None:
        self.lines = lines
        self.title: str | None = None
        self.title_lines = range(0)
        # The section and the last line of each heading of a thread section.
        self.sections: list[tuple[str, int]] = []
        # The section, first line, end, and text without bullet or indent of each item in those.
        self.items: list[tuple[str, int, int, str]] = []
        # For each item elsewhere: the heading or label above it, its first line, and its text.
        self.other_items: list[tuple[str, int, str]] = []
        self.faults: list[Malformed] = []
        # The line of a fence or HTML block that runs to the end of the text.
        self.unclosed: int | None = None
        self._section: str | None = None
        self._level = 0
        # The line of the heading above, if it has a thread section's name and more.
        self._near_miss: int | None = None
        self._label = ""
        self._scan(start)

    def _scan(self, number: int) -> None:
        lines, count = self.lines, len(self.lines)
        paragraph: int | None = None
        while number < count:
            line = lines[number]
            if not line:
                number, paragraph = number + 1, None
                continue
            if line[:3] == "- `" and (section := self._section):
                # The usual entries: one line each, with another entry, a heading or the end below.
                last = number
                while last + 1 < count and lines[last + 1][:3] == "- `":
                    last += 1
                below = lines[last + 1 : last + 3]
                last += below in ([], [""]) or (not below[0] and below[1][:1] == "#")
                self.items += [(section, n, n + 1, lines[n][2:]) for n in range(number, last)]
                if last > number:
                    number, paragraph = last, None
                    continue
            end = self._block(number, paragraph)
            if end is not None:
                number, paragraph = end, None
                continue
            self._refuse_lookalike(number)
            if paragraph is None and len(line) < _LONGEST_LABEL and _LABEL.fullmatch(line):
                self._label = line.strip()
            if _indent(line) < 4 and line.lstrip()[0] == ">":
                paragraph = _QUOTED
            elif _indent(line) < 4 and paragraph is None:
                paragraph = number
            number += 1

    def _block(self, number: int, paragraph: int | None) -> int | None:
        """Reads the block that starts here and returns its end, or None for a line of prose."""
        line = self.lines[number]
        text = line.lstrip(" \t")
        if text[0].isalpha() or _indent(line) > 3:
            return None
        if _CONFLICT.match(line) or (self._section and line == "======="):
            self._fault(number, "a merge conflict marker", "keep the entries of both sides, and delete it")
        elif heading := _HEADING.match(text):
            words = heading[2] or ""
            bare = words.rstrip("#")
            closed = not bare or bare[-1] in " \t"
            self._heading(len(heading[1]), bare if closed else words, range(number, number + 1))
        elif paragraph is not None and paragraph != _QUOTED and _UNDERLINE.fullmatch(text):
            words = " ".join(self.lines[paragraph:number])
            self._heading(1 if text[0] == "=" else 2, words, range(paragraph, number + 1))
        elif _RULE.fullmatch(text):
            pass
        elif fence := _FENCE.match(text):
            return self._unseen(number, number + 1, rf"^ {{0,3}}{fence[0]}{fence[0][0]}*$", meant=True)
        elif bullet := _BULLET.match(text):
            return self._item(number, bullet)
        elif closer := _html_end(text, in_paragraph=paragraph is not None):
            return self._unseen(number, number, closer, meant=text.startswith(("<!--", "<pre")))
        else:
            return None
        return number + 1

    def _heading(self, level: int, words: str, place: range) -> None:
        self._near_miss = place[0] if level > 1 and holds_a_sections_name(words) else None
        self._label = words.strip()
        if section := section_named(words):
            self._section, self._level = section, level
            self.sections.append((section, place[-1]))
        elif self._section and level > self._level:
            self._refuse_lookalike(place[0])
        else:
            self._section = None
            if level == 1 and self.title is None:
                self.title, self.title_lines = words.strip(), place

    def _unseen(self, opener: int, first: int, closer: str, *, meant: bool) -> int:
        """Skips a fence or an HTML block. Only a closed fence or comment is `meant` to hide things."""
        ends = re.compile(closer).search
        lines = self.lines
        last = next((n for n in range(first, len(lines)) if ends(lines[n])), None)
        if last is None and closer != "^$":
            self.unclosed = opener
        end = len(lines) if last is None else last + 1
        if last is None or not meant:
            for line in lines[opener + 1 : end]:
                heading = line.startswith("#") and section_named(line.strip("#"))
                if heading or (self._section and re.match(_LOOKS_LIKE_ENTRY, line)):
                    mend = "put a blank line after it" if closer == "^$" else "close it"
                    self._fault(opener, "this fence or HTML runs over the threads below", mend)
                    break
        elif self._section and re.match(_LOOKS_LIKE_ENTRY, lines[last].partition("-->")[2]):
            self._fault(last, "an entry shares its line with a comment", "start a new line for it")
        return end

    def _item(self, first: int, bullet: re.Match[str]) -> int:
        lines = self.lines
        margin = _indent(lines[first])
        after_bullet = margin + len(bullet[1])
        offset = len((" " * after_bullet + bullet[2]).expandtabs(4))
        if not after_bullet < offset <= after_bullet + 4:
            offset = after_bullet + 1
        content = [bullet.string[bullet.end() :]]
        inner = _Inner(content[0])
        end, shallow = first + 1, False
        for number in range(first + 1, len(lines)):
            line = lines[number]
            if not line:
                if not content[0] and end == first + 1:
                    break
                inner.in_paragraph = False
                continue
            indent, text = _indent(line), line.lstrip(" \t")
            if shallow and _BULLET.match(text) and not _is_shallow_detail(text):
                break
            if indent >= offset:
                text = line[offset:] if line[:offset] == " " * offset else " " * (indent - offset) + text
                inner.take(text, number)
            elif inner.in_paragraph and (indent > 3 or not _interrupts(text)):
                self._refuse_lookalike(number)
            elif self._section and indent > margin and _is_shallow_detail(text):
                shallow = True
            else:
                break
            content += [""] * (number - end) + [text]
            end = number + 1
        if self._near_miss is not None and not self._section and re.match(_KEYED, content[0]):
            mend = "make it `## Open threads` or `## Closed threads`, or use other words"
            self._fault(
                self._near_miss, "entries stand under this heading, which is no thread section's", mend
            )
            self._near_miss = None
        if self._section:
            self.items.append((self._section, first, end, "\n".join(content)))
            if inner.open_comment is not None:
                self._fault(
                    inner.open_comment, "a comment starts in an entry and doesn't end in it", "close it"
                )
        else:
            self.other_items.append((self._label, first, "\n".join(content)))
        return end

    def _refuse_lookalike(self, number: int) -> None:
        line = self.lines[number]
        if self._section and re.match(_LOOKS_LIKE_ENTRY, line):
            mend = "start the line with a hyphen and a plain space: - `key`: its state"
            self._fault(number, "this looks like an entry, but is not an item of the section's list", mend)
        elif line[0] in "#*" and section_named(line.lstrip("#")):
            self._fault(number, "this looks like a thread section, but is no heading", "start it with `## `")

    def _fault(self, number: int, cause: str, mend: str) -> None:
        self.faults.append(Malformed(number + 1, cause, mend))


class _Inner:
    """What is open inside a list item, which decides whether an unindented line continues it."""

    def __init__(self, first: str) -> None:
        self.fence: str | None = None
        self.open_comment: int | None = None
        self.in_paragraph = bool(first) and not _FENCE.match(first) and not _HEADING.match(first)

    def take(self, line: str, number: int) -> None:
        text = line.lstrip()
        if self.fence:
            if text.startswith(self.fence) and not text.strip(self.fence[0]):
                self.fence = None
        elif self.open_comment is not None or text.startswith("<!--"):
            self.open_comment = None if "-->" in text else self.open_comment or number
            self.in_paragraph = False
        elif _indent(line) > 3:
            pass
        elif fence := _FENCE.match(text):
            self.fence, self.in_paragraph = fence[0], False
        else:
            underline = self.in_paragraph and _UNDERLINE.fullmatch(text)
            self.in_paragraph = not (underline or _HEADING.match(text) or _RULE.fullmatch(text))


def _indent(line: str) -> int:
    if line[:1] not in " \t":
        return 0
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))


def _html_end(text: str, *, in_paragraph: bool) -> str | None:
    if text[0] != "<":
        return None
    for start, end in _HTML_ENDS:
        if re.match(start, text):
            return end
    return r"^$" if not in_paragraph and re.match(_LONE_TAG, text) else None


def _interrupts(text: str) -> bool:
    starts = (_BULLET.match, _HEADING.match, _FENCE.match, _RULE.fullmatch, _CONFLICT.match)
    return (
        any(start(text) for start in starts)
        or text[0] == ">"
        or text == "======="
        or _html_end(text, in_paragraph=True) is not None
    )


def _is_shallow_detail(text: str) -> bool:
    """Indented too little for CommonMark, as two spaces under `1.` are, yet plainly no entry of its own."""
    bullet = _BULLET.match(text)
    if not bullet:
        return not _interrupts(text) and not re.match(_LOOKS_LIKE_ENTRY, text)
    return ":" not in text and text[bullet.end() : bullet.end() + 1].isalpha()
