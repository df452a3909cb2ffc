"""A note's front matter, read as its writer meant it.

Agents write it without quoting, so YAML would fail at a colon and cut a description at ` #`. It is read a
field at a time instead, and a field that isn't changed keeps its lines.
"""

import json
import re
from collections import Counter
from textwrap import dedent

from handover.base.errors import Malformed
from handover.base.formatting import listed, quoted

Value = str | list[str] | None

_NAME = re.compile(r"([A-Za-z_][\w-]*)[^\S\n]*:(?!//)")
_PLAIN = re.compile(
    r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)[^\W\d_](?:[\w.,'()/@+-]| (?=[\w(]))*|\d{4}-\d\d-\d\d"
)
_NESTED = "metadata"
_QUOTED = r'"(?:[^"\\\n]|\\.)*"' + r"|'(?:[^'\n]|'')*'"
# One item of a list, up to a comma or its line's end. Within quotes, every character is its own.
_ITEM = re.compile(rf"[ \t\[]*(?:- +)?({_QUOTED})(?=[ \t\]]*(?:[,\n#]|$))[^,\n]*|[^,\n]+")


class Fields:
    def __init__(self, lines: list[str]) -> None:
        # Each field's name and lines. Comments above the first have no name.
        self._blocks: list[tuple[str, list[str]]] = []
        for line in lines:
            named = _NAME.match(line)
            if named or not self._blocks:
                self._blocks.append((named[1].lower() if named else "", []))
            self._blocks[-1][1].append(line)

    def lines(self) -> list[str]:
        return [line for _, lines in self._blocks for line in lines]

    def repeated(self) -> str | None:
        counts = Counter(name for name, _ in self._blocks)
        return next((name for name, count in counts.items() if count > 1), None)

    def text(self, name: str) -> str:
        """Free text, in which ` #` starts no comment."""
        written = self._written(name).strip()
        if written[:1] in ("'", '"', "|", ">") and (value := _unquoted(self._written(name))) is not None:
            return value.strip()
        return "" if written in ("~", "null") else " ".join(written.split())

    def word(self, name: str) -> str:
        return self.text(name).partition(" #")[0].strip()

    def items(self, name: str) -> list[str]:
        """A comma separates them even within quotes, as in `tags: "a, b"`."""
        texts = (_item(found) for found in _ITEM.finditer(_unwrapped(self._written(name))))
        return [item for text in texts for part in text.split(",") if (item := part.strip())]

    def set(self, name: str, value: Value) -> None:
        """An empty value removes the field."""
        nested = self._nested()
        if self._own(name) is None and nested._own(name) is not None:
            nested.set(name, value)
            self._put(_NESTED, [f"{_NESTED}:", *(f"  {line}" for line in nested.lines())])
        elif isinstance(value, list):
            self._put(name, listed(name, list(map(_scalar, value))) if value else [])
        else:
            self._put(name, [f"{name}: {_scalar(value)}"] if value else [])

    def _put(self, name: str, lines: list[str]) -> None:
        place = next(
            (index for index, block in enumerate(self._blocks) if block[0] == name), len(self._blocks)
        )
        self._blocks[place : place + 1] = [(name, lines)] if lines else []

    def _own(self, name: str) -> str | None:
        for found, lines in self._blocks:
            if found == name:
                return "\n".join(line for line in lines if not line.startswith("#")).partition(":")[2]
        return None

    def _nested(self) -> "Fields":
        written = self._own(_NESTED) or ""
        if written.lstrip().startswith("{"):
            return Fields([part.strip() for part in re.split(r",(?=\s*[\w-]+:)", written.strip()[1:-1])])
        return Fields(dedent(written.partition("\n")[2]).split("\n") if written else [])

    def _written(self, name: str) -> str:
        own = self._own(name)
        return own if own is not None else self._nested()._own(name) or ""


def _unwrapped(items: str) -> str:
    """A formatter may break a long item over lines. A new item follows a hyphen or a comma."""
    if items.lstrip().startswith("[") and re.search(r"\]\s*$", items):
        return re.sub(r"(?m)^((?:" + _QUOTED + r"|[^#\n])*+)\n\s*", r"\1 ", items)
    return re.sub(r"\n +(?=[^\s#-]|-\S)", " ", items) if re.match(r"\s*- ", items) else items


def _scalar(text: str) -> str:
    return text if _PLAIN.fullmatch(text) else quoted(text)


def is_storable(value: object) -> bool:
    """Whether it is text that a file can hold. An escape can spell a NUL, or half a character."""
    return isinstance(value, str) and not re.search(r"[\0\ud800-\udfff]", value)


def _item(found: re.Match[str]) -> str:
    if found[1] and (text := _unquoted(f" {found[1]}")) is not None:
        return text
    bare = found[0].partition(" #")[0].strip().removeprefix("- ").strip('[]" ')
    return bare.strip("'") if bare.startswith("'") else bare


def _unquoted(written: str) -> str | None:
    value: object
    try:
        # Commands quote as JSON does, so their values are read without loading YAML.
        value = json.loads(written)
    except ValueError:
        from handover.base.yaml_text import read_fields

        try:
            value = read_fields(f"value:{written}\n")["value"].value
        except (Malformed, KeyError):
            return None
    return str(value) if is_storable(value) else None
