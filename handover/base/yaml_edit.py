"""Setting fields in a user's YAML, and leaving every other character as it was."""

import json
import re
from collections.abc import Mapping
from typing import Any

import yaml

from handover.base.yaml_text import LOADER

Fields = Mapping[str, "Value"]
Value = str | Fields

_BOM = "\ufeff"
_INDENT = "  "


def with_fields(text: str, fields: Fields, *, under: tuple[str, ...] = ()) -> str:
    """`text` must be one that `read_fields` accepts. Nested fields are added to those that are there."""
    if text.startswith(_BOM):
        return _BOM + with_fields(text[1:], fields)
    for name, value in fields.items():
        parent = _mapping_at(text, under)
        node = _field(parent, name) if parent else None
        if isinstance(node, yaml.MappingNode) and not isinstance(value, str):
            text = with_fields(text, value, under=(*under, name))
        elif parent is None:
            text = _first_field(text, name, value)
        elif node is None:
            text = _added(text, parent, name, value, is_top=not under)
        elif node.value != value:
            text = _replaced(text, parent, node, value)
    return text


def _mapping_at(text: str, path: tuple[str, ...]) -> Any:
    node = next((root for root in yaml.compose_all(text, LOADER) if isinstance(root, yaml.MappingNode)), None)
    for name in path:
        node = _field(node, name)
    return node


def _field(mapping: Any, name: str) -> Any:
    return next((node for key, node in mapping.value if key.value == name), None)


def _first_field(text: str, name: str, value: Value) -> str:
    lines = _block(name, value, "")
    empty = next(yaml.compose_all(text, LOADER), None)
    if empty is None:
        return _with_lines(text, len(text), lines)
    start, end = empty.start_mark.index, empty.end_mark.index
    return _with_lines(text[:start] + text[end:], start, lines)


def _added(text: str, parent: Any, name: str, value: Value, *, is_top: bool) -> str:
    if not parent.flow_style:
        lines = _block(name, value, _indent_of(text, parent))
        return _with_lines(text, parent.end_mark.index if is_top else _next_line(text, parent), lines)
    field = _flow({name: value}, _is_json(text))[1:-1]
    if not parent.value:
        closing = parent.end_mark.index - 1
        return text[:closing] + field + text[closing:]
    # In front of the last field, since a comma or a comment may stand behind it.
    last = parent.value[-1][0].start_mark
    at = last.index - len(re.findall(r"(?:\? +)?\Z", text[: last.index])[0])
    before = text[last.index - last.column : at]
    gap = " " if before.strip() else _newline(text) + before
    return f"{text[:at]}{field},{gap}{text[at:]}"


def _replaced(text: str, parent: Any, node: Any, value: Value) -> str:
    start = node.start_mark.index
    name_end = next(key for key, other in parent.value if other is node).end_mark.index
    if ":" not in text[name_end:start]:  # a name alone, as in `{joins}` or `? joins`
        gap = "" if parent.flow_style else _newline(text) + _indent_of(text, parent)
        return f"{text[:name_end]}{gap}: {_flow(value, quoted=False)}{text[name_end:]}"
    end = max(start, _end(text, node))
    if not parent.flow_style and not isinstance(value, str):
        lines = _block("", value, _indent_of(text, parent))[1:]
        at = _next_line(text, node)
        above = text[:start].rstrip(" ") + text[end:at]
        return _with_lines(above + text[at:], len(above), lines)
    gap = "" if text[start - 1].isspace() else " "
    return text[:start] + gap + _flow(value, _is_json(text)) + text[end:]


def _end(text: str, node: Any) -> int:
    """Where its last value ends. The parser's own mark can lie past comments and blank lines."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        return _end(text, node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1])
    return len(text[: node.end_mark.index].rstrip())


def _next_line(text: str, node: Any) -> int:
    end = _end(text, node)
    return end + len(re.findall(r"\A[^\r\n]*\r?\n?", text[end:])[0])


def _indent_of(text: str, mapping: Any) -> str:
    first = mapping.value[0][0].start_mark
    before = text[first.index - first.column : first.index]
    return before.removesuffix(before.lstrip(" "))


def _with_lines(text: str, at: int, lines: list[str]) -> str:
    before, newline = text[:at], _newline(text)
    if before and before[-1] not in "\r\n":
        before += newline
    return before + "".join(line + newline for line in lines) + text[at:]


def _newline(text: str) -> str:
    return next((end for end in ("\r\n", "\n", "\r") if end in text), "\n")


def _is_json(text: str) -> bool:
    return re.match(r'\s*{\s*"', text) is not None


def _block(name: str, value: Value, indent: str) -> list[str]:
    if isinstance(value, str):
        return [f"{indent}{name}: {_flow(value, quoted=False)}"]
    return [f"{indent}{name}:", *(line for item in value.items() for line in _block(*item, indent + _INDENT))]


def _flow(value: Value, quoted: bool) -> str:
    if not isinstance(value, str):
        return "{" + ", ".join(f"{_flow(k, quoted)}: {_flow(v, quoted)}" for k, v in value.items()) + "}"
    is_plain = re.fullmatch(r"[\w.][\w./-]*", value) and value.lower() != "null"
    return value if is_plain and not quoted else json.dumps(value, ensure_ascii=False)
