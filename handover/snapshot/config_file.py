"""Reading and checking `.handover.yaml`."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from handover.base.config import FORMAT, Config
from handover.base.errors import Malformed
from handover.base.findings import ERROR, OFF, WARNING
from handover.base.keys import did_you_mean
from handover.base.text import decode
from handover.base.yaml_text import Node, read_fields
from handover.chain.rules import CHAIN_RULES, SETTABLE_CHAIN_RULES
from handover.message.rules import DEFAULT_SEVERITY, LANE

Json = dict[str, object]
# The rules whose level a project may choose.
_SETTABLE = (*DEFAULT_SEVERITY, *SETTABLE_CHAIN_RULES)


class Field(NamedTuple):
    """How a value is read, given its name and node, and its JSON Schema."""

    read: Callable[[str, Node], Any]
    schema: Json


_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def parse_config(data: bytes) -> Config:
    fields = read_fields(decode(data))
    unknown: list[tuple[int, str]] = []
    values = _known(fields, FIELDS, "", unknown)
    for name, (readers, defaults) in SECTIONS.items():
        if name in values:
            values[name] = defaults | _known(_mapping(name, fields[name]), readers, f"{name}.", unknown)
    if "rules" in values:
        unknown += [
            (node.line, f"unknown rule `{rule}`{did_you_mean(rule, _SETTABLE)}")
            for rule, node in _mapping("rules", fields["rules"]).items()
            if rule not in _SETTABLE
        ]
    config = Config({**values, "unknown_fields": tuple(unknown)})
    if config.memory and (
        config.is_in_memory(f"{config.directory}/")
        or config.is_handover(f"{config.memory['directory']}/a.md")
    ):
        raise Malformed(fields["memory"].line, "notes and handovers can't share a folder", "move one of them")
    return config


def _known(
    fields: dict[str, Node], readers: dict[str, Field], prefix: str, unknown: list[tuple[int, str]]
) -> dict[str, object]:
    values = {}
    for name, node in fields.items():
        if name not in readers:
            unknown.append(
                (node.line, f"unknown field `{prefix}{name}`{did_you_mean(name.lower(), readers)}")
            )
        elif node.value is not None:
            values[name] = readers[name].read(name, node)
    return values


def _wrong(name: str, node: Node, expected: str, example: str) -> Malformed:
    found = f", not `{node.value[:60]}`" if isinstance(node.value, str) else ""
    return Malformed(node.line, f"`{name}` must be {expected}{found}", f"write, say, `{name}: {example}`")


def _text(pattern: str, expected: str, example: str) -> Field:
    def read(name: str, node: Node) -> str:
        if not isinstance(node.value, str) or not re.fullmatch(pattern, node.value.strip()):
            raise _wrong(name, node, expected, example)
        return node.value.strip()

    return Field(read, {"type": "string", "description": expected})


def _number(least: int, example: int) -> Field:
    def read(name: str, node: Node) -> int:
        expected = f"a whole number from {least}"
        number = int(_text(r"[0-9]{1,9}", expected, str(example)).read(name, node))
        if number < least:
            raise _wrong(name, node, expected, str(example))
        return number

    return Field(read, {"type": "integer", "minimum": least})


def _list(item: Field, example: str) -> Field:
    def read(name: str, node: Node) -> tuple[object, ...]:
        if not isinstance(node.value, list):
            raise _wrong(name, node, "a list", example)
        return tuple(item.read(name, child) for child in node.value)

    return Field(read, {"type": "array", "items": item.schema})


def _list_of_text(pattern: str, expected: str, example: str) -> Field:
    return _list(_text(pattern, f"a list of {expected}", example), example)


def _mapping(name: str, node: Node) -> dict[str, Node]:
    if not isinstance(node.value, dict):
        raise _wrong(name, node, "a set of fields", "{name: value}")
    return node.value


def _boolean(name: str, node: Node) -> bool:
    if not isinstance(node.value, str) or node.value.lower() not in _BOOLEANS:
        raise _wrong(name, node, "true or false", "true")
    return _BOOLEANS[node.value.lower()]


def _choice(*words: str) -> Field:
    word = _text(f"(?i){'|'.join(words)}", " or ".join(words), words[0])
    return Field(lambda name, node: word.read(name, node).lower(), {"enum": list(words)})


def _pattern(name: str, node: Node) -> str:
    example = "'^[A-Z]+-[0-9]+ '"
    if not isinstance(node.value, str):
        raise _wrong(name, node, "a regular expression in single quotes", example)
    try:
        re.compile(node.value)
    except (re.error, OverflowError, RecursionError) as error:
        raise _wrong(name, node, f"a regular expression ({error})", example) from None
    return node.value


def _format(name: str, node: Node) -> int:
    number: int = _number(1, FORMAT).read(name, node)
    if number > FORMAT:
        raise Malformed(node.line, f"format {number} is newer than this tool's, {FORMAT}", "upgrade handover")
    return number


def _path(name: str, node: Node) -> str:
    expected = "a path inside the repository"
    text = (
        _text(r"[^\x00-\x1f\u201c\u201d\u2018]+", expected, "docs/notes").read(name, node).replace("\\", "/")
    )
    parts = [part for part in text.split("/") if part not in ("", ".")]
    if not parts or re.match(r"[/~]|[A-Za-z]:", text) or {"..", ".git"} & {part.lower() for part in parts}:
        raise _wrong(name, node, expected, "docs/notes")
    return "/".join(parts)


def _rules(name: str, node: Node) -> dict[str, str]:
    level = _text(f"(?i){ERROR}|{WARNING}|{OFF}", "error, warning or off", WARNING)
    levels = {}
    for rule, child in _mapping(name, node).items():
        if rule in CHAIN_RULES and rule not in _SETTABLE:
            cause = f"`{rule}` protects the chain of handovers, so it can't be changed"
            raise Malformed(child.line, cause, "delete it from `rules`")
        levels[rule] = level.read(rule, child).lower()
    return levels


_PATH = Field(_path, {"type": "string", "description": "a path inside the repository"})
_SECTION = Field(_mapping, {"type": "object"})
_COMMIT = _text(r"[0-9a-fA-F]{7,64}", "a commit's id", "4f2a9c1")
# Most YAML readers take `off` for false.
_LEVEL = {"enum": [ERROR, WARNING, OFF, False]}
_BRANCH = r"[^\s~^:?\[\\\u201c\u201d\u2018-][^\s~^:?\[\\]*"
_AUTHORS = _list_of_text(r"[^\u201c\u2018].*", "names or addresses in plain quotes", '["release[bot]"]')

FIELDS: dict[str, Field] = {
    "format": Field(_format, {"const": FORMAT}),
    "directory": _PATH,
    "default_branch": _text(_BRANCH, "a branch's name", "main"),
    "since": Field(lambda name, node: _COMMIT.read(name, node).lower(), _COMMIT.schema),
    "lanes": _list_of_text(LANE, "lower-case lanes", "[auth, docs]"),
    "subject_max": _number(1, 72),
    "exempt_authors": _AUTHORS,
    "rules": Field(_rules, {"type": "object", "properties": dict.fromkeys(_SETTABLE, _LEVEL)}),
    "subject_pattern": Field(_pattern, {"type": "string", "format": "regex"}),
    "joins": _choice("automatic", "manual"),
    "pull_requests": Field(_boolean, {"type": "boolean"}),
    "squash_merges": Field(_boolean, {"type": "boolean"}),
    "squash_message": _choice("description", "commits"),
    "unchained_branches": _list_of_text(_BRANCH, "branch names", '["release/*"]'),
    "remind_after": _number(0, 20),
    "remind_agents": Field(_boolean, {"type": "boolean"}),
    "recall": Field(_boolean, {"type": "boolean"}),
    "stale_after_days": _number(0, 30),
    "boot": _SECTION,
    "memory": _SECTION,
}
# The fields and defaults of each feature's own section.
SECTIONS: dict[str, tuple[dict[str, Field], dict[str, object]]] = {
    "boot": ({"files": _list(_PATH, "[AGENTS.md]"), "max_chars": _number(400, 8000)}, Config.boot),
    "memory": ({"directory": _PATH, "admins": _AUTHORS}, {"directory": "memory", "admins": ()}),
}
