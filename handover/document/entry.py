"""One entry of a handover: reading it from a list item, and writing it as one."""

import re
from typing import NamedTuple

from handover.base import keys
from handover.base.errors import Malformed
from handover.base.formatting import reads_alike
from handover.base.text import is_date, tidy
from handover.document.items import INTO, KINDS, REOPENED, ItemTexts, as_written, name_of, texts_of

_HEAD = re.compile(
    r"""(?P<bold>\*\*|__)?
        (?: `[ ]*(?P<quoted>[^`\n]{1,80}+)` | (?P<bare>[^\s`*():]{1,80}?) )
        (?P<closed_early>(?P=bold))?
        (?: [^\S\n]*+ \n? \( (?P<items>[^()\n]*+ (?:\n[^()\n]++)*+ \n?) \) )?
        (?P<closed_late>(?P=bold))?
        [^\S\n]? : (?(closed_early)|(?(closed_late)|(?(bold)(?P=bold))))
        (?(bare)(?=\s|$)) [^\S\n]*""",
    re.VERBOSE,
)
# HTML that would hide the entries below it from a reader.
_HIDER = r"<(?=[!?]|(?i:script|style|textarea|details|template|title|iframe|noscript|xmp|plaintext)\b)"
_TO_ESCAPE = rf"(?<!\\)(\\*+){_HIDER}"
_ESCAPED = rf"(?<!\\)((?:\\\\)*+)\\{_HIDER}"
# In a closing entry, the last list item may hold the thread's last open text.
_WAS = r"(?<=\n)( {0,3}[-*+] {1,4})Was:(?: |(?=\n))"


class Entry(NamedTuple):
    key: str
    markdown: str
    closed_on: str | None = None
    items: ItemTexts = ()

    @property
    def is_open(self) -> bool:
        return self.closed_on is None

    @property
    def text(self) -> str:
        """What was meant. For a closing entry, that is its disposition."""
        return as_text(self.markdown if self.closed_on is None else self.disposition)

    @property
    def told(self) -> str:
        """Its items and its text, for a remark."""
        return f"({', '.join(self.items)}) {self.text}" if self.items else self.text

    @property
    def disposition(self) -> str:
        return _split_at_was(self.markdown)[0]

    @property
    def was(self) -> str | None:
        """The open text that a closing entry keeps, as Markdown."""
        return None if self.is_open else _split_at_was(self.markdown)[1]

    @property
    def owner_items(self) -> ItemTexts:
        return tuple(item for item in self.items if name_of(item) == "owner")

    @property
    def folded_into(self) -> str | None:
        return (
            None
            if self.is_open or not self.items
            else next(map(keys.as_key, texts_of(INTO, self.items)), None)
        )

    def carried(self) -> "Entry":
        """As the next handover repeats it, which is without `reopened`."""
        if REOPENED not in self.items:
            return self
        return self._replace(items=tuple(item for item in self.items if item != REOPENED))

    def reads_as(self, other: "Entry") -> bool:
        """Whether a formatter could have made the one of the other."""
        return reads_alike(self.markdown, other.markdown) and self._replace(markdown=other.markdown) == other

    def lines(self) -> list[str]:
        items = self.items if self.closed_on is None else (self.closed_on, *self.items)
        brackets = f" ({', '.join(items)})" if items else ""
        first, *rest = self.markdown.split("\n")
        return [f"- `{self.key}`{brackets}: {first}".rstrip(), *(line and f"  {line}" for line in rest)]


def as_markdown(text: str) -> str:
    """Any text, made safe to stand in an entry."""
    return re.sub(_TO_ESCAPE, lambda match: match[1] * 2 + "\\<", tidy(text))


def as_text(markdown: str) -> str:
    """Without the escapes that `as_markdown` added."""
    if "\\<" not in markdown:
        return markdown
    return re.sub(_ESCAPED, lambda match: match[1][::2] + "<", markdown)


def closing_entry(key: str, disposition: str, day: str, items: ItemTexts, was: str | None) -> Entry:
    first, *rest = (was or "").split("\n")
    kept = [f"- Was: {first}".rstrip(), *(line and f"  {line}" for line in rest)] if was else []
    return Entry(key, "\n".join([disposition, *kept]), day, tuple(dict.fromkeys(items)))


def _split_at_was(markdown: str) -> tuple[str, str | None]:
    if "Was:" in markdown:
        for found in re.finditer(_WAS, markdown):
            disposition, indent = markdown[: found.start()].rstrip(), " " * len(found[1])
            first, *rest = markdown[found.end() :].split("\n")
            if disposition and all(line.startswith(indent) for line in rest if line):
                return disposition, "\n".join([first, *(line.removeprefix(indent) for line in rest)])
    return markdown, None


def read_entry(item: str, closed: bool) -> Entry:
    """`item` is a list item without its bullet and indent. The line in a fault is left to the caller."""
    example = (
        "write it as - `key` (2026-01-31): what closed it" if closed else "write it as - `key`: its state"
    )
    head = _HEAD.match(item)
    if not head:
        raise Malformed(0, f"the list item `{item.partition(chr(10))[0][:50]}` is not an entry", example)
    written = (head["quoted"] or head["bare"]).strip()
    key = keys.as_key(written)
    if key is None or key == keys.NONE:
        cause = "`none` is reserved" if key else f"`{written}` is not a key: {keys.SHAPE}"
        raise Malformed(0, cause, f"rename it, say, `{(not key and keys.slug(written)) or 'some-key'}`")
    # A text that starts on the next line keeps its newline: a nested list or a fence needs it.
    markdown = item[head.end() :].rstrip()
    if not markdown or (markdown.startswith("<!--") and markdown.find("-->") == len(markdown) - 3):
        raise Malformed(0, f"`{key}` has no {'disposition' if closed else 'text'}", example)
    items = [as_written(part) for part in head["items"].split(",") if part.strip()] if head["items"] else []
    if closed:
        if not items or not is_date(items[0]):
            found = f", not `{items[0]}`" if items else ""
            raise Malformed(0, f"closing `{key}` needs a real date as YYYY-MM-DD{found}", example)
        return Entry(key, markdown, items[0], tuple(items[1:]))
    if items:
        for name, kind in KINDS.items():
            values = texts_of(name, items) if kind.is_strict else []
            if len(values) > 1 or not all(map(kind.read, values)):
                cause = f"the {name} date of `{key}` must be one {kind.expected}, not `{', '.join(values)}`"
                raise Malformed(0, cause, f"write it as - `{key}` ({name} {kind.example}): its state")
    return Entry(key, markdown, None, tuple(items))
