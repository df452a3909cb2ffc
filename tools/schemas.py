"""`make schemas`: writes `schemas/` from the results that commands return, and the fields that files hold."""

import json
import types
import typing
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from handover.author import changes
from handover.base import keys, results
from handover.base.config import CONFIG_FILE, FORMAT, Config
from handover.base.findings import Finding
from handover.cli import handover
from handover.document import front_matter, items, lessons
from handover.operations.failures import Failure, Refusal
from handover.snapshot.config_file import FIELDS, SECTIONS, Field

Json = dict[str, Any]

FOLDER = Path(__file__).parent.parent / "schemas"

_SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null"}


def commands(group: click.Group = handover, *path: str) -> Iterator[tuple[tuple[str, ...], click.Command]]:
    context = click.Context(group)
    for name in group.list_commands(context):
        found = group.get_command(context, name)
        if isinstance(found, click.Group):
            yield from commands(found, *path, name)
        elif found:
            yield (*path, name), found


def name_of(path: tuple[str, ...]) -> str:
    """A command's schema. `changes` was already the name of what `new --changes` takes."""
    return "changes-output" if path == ("changes",) else "-".join(path)


def every_file() -> dict[str, str]:
    shared = {
        "key": {"type": "string", "pattern": f"^{keys.PATTERN}$", "maxLength": keys.MAX_LENGTH},
        "wait": {"type": "string", "pattern": f"^({keys.PATTERN}:)?{keys.PATTERN}$"},
        "commit": {"type": "string", "pattern": "^([0-9a-f]{40}|[0-9a-f]{64})$"},
        "date": {"type": "string", "pattern": "^[0-9]{4}-[0-9]{2}-[0-9]{2}$"},
        "finding": _object(Finding),
    }
    schemas = {
        "common": {"title": "Parts that the other schemas share", "$defs": shared},
        "config": {"title": CONFIG_FILE, **_config()},
        "front-matter": {"title": "A handover's front matter", **_front_matter()},
        "changes": {"title": "handover new --changes", **_changes()},
        "error": {"title": Failure.__doc__, **_output(Failure)},
        "refusal": {"title": Refusal.__doc__, **_output(Refusal)},
    }
    for path, command in commands():
        result = typing.get_type_hints(command.callback)["return"]
        if result is not types.NoneType:  # `mcp` serves the others' results, and has none of its own
            schemas[name_of(path)] = {"title": f"handover {' '.join(path)} --json", **_output(result)}
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    named = {f"{name}.schema.json": schema for name, schema in schemas.items()}
    return {
        name: json.dumps(head | {"$id": name} | schema, indent=2) + "\n" for name, schema in named.items()
    }


def _config() -> Json:
    def described(fields: dict[str, Field], defaults: Json) -> Json:
        given = {name: {"default": value} for name, value in defaults.items() if value is not None}
        properties = {name: field.schema | given.get(name, {}) for name, field in fields.items()}
        return {"type": "object", "properties": properties}

    schema = described(FIELDS, dict(vars(Config)))
    for name, section in SECTIONS.items():
        schema["properties"][name] |= described(*section)
    return schema


def _front_matter() -> Json:
    ids = [{"type": "array", "items": _schema(str)}, _schema(str), {"type": "null"}]
    special = {"format": {"const": FORMAT}, "follows": {"anyOf": ids}}
    properties = {name: special.get(name, _schema(str)) for name in front_matter.FIELDS}
    return {"type": "object", "required": ["follows"], "properties": properties}


def _changes() -> Json:
    def by_key(value: Json) -> Json:
        typed = {"type": "string", "pattern": f"^{keys.PATTERN.replace('a-z', 'A-Za-z')}$"}
        return {
            "type": "object",
            "additionalProperties": value,
            "propertyNames": typed | {"maxLength": keys.MAX_LENGTH},
        }

    item_schemas = _object(items.Items)["properties"]

    def one(name: str) -> list[Json]:
        return [item_schemas[name]["items"]] if items.KINDS[name].repeats else []

    properties = {"format": {"const": FORMAT}, "title": _schema(str), "notes": _schema(str)}
    properties |= dict.fromkeys(changes.VERBS, by_key({"type": "string", "minLength": 1}))
    properties |= {
        name: by_key({"anyOf": [item_schemas[name], {"enum": [None, "none", ""]}, *one(name)]})
        for name in items.KINDS
    }
    properties["next"] = by_key({"type": ["string", "null"]})
    for kind in lessons.LESSONS:
        properties[kind] = by_key({"type": ["string", "array", "null"], "items": {"type": "string"}})
    return {"type": "object", "additionalProperties": False, "properties": properties}


def _output(result: type) -> Json:
    schema = _object(result)
    properties = {"format": {"const": FORMAT}} | schema["properties"]
    return schema | {"required": ["format", *schema["required"]], "properties": properties}


def _object(kind: type) -> Json:
    hints = typing.get_type_hints(kind, localns=vars(results), include_extras=True)
    required: list[str] = []
    properties: Json = {}
    for name, marks in results.fields_of(kind).items():
        if results.TEXT_ONLY in marks or name.startswith("_"):
            continue
        schema, optional = _schema(hints[name]), _may_be_none(hints[name])
        if results.INLINE in marks:
            required += [] if optional else schema["required"]
            properties |= schema["properties"]
            continue
        name = results.json_name(name)
        properties[name] = {"anyOf": [schema, {"type": "null"}]} if results.NULLABLE in marks else schema
        required += [name] if results.NULLABLE in marks or not optional else []
    return {"type": "object", "required": required, "properties": properties}


def _may_be_none(hint: Any) -> bool:
    bare = hint.__origin__ if typing.get_origin(hint) is typing.Annotated else hint
    return typing.get_origin(hint) is typing.NotRequired or type(None) in typing.get_args(bare)


def _schema(hint: Any) -> Json:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is typing.NotRequired:
        return _schema(arguments[0])
    if origin is typing.Annotated:
        own = (mark.keywords for mark in arguments if isinstance(mark, results.Schema))
        return next(own, None) or _schema(arguments[0])
    if origin in (typing.Union, types.UnionType):
        choices = [_schema(choice) for choice in arguments if choice is not type(None)]
        return choices[0] if len(choices) == 1 else {"anyOf": choices}
    if origin is typing.Literal:
        return {"const": arguments[0]} if len(arguments) == 1 else {"enum": list(arguments)}
    if origin is dict:
        return {"type": "object", "additionalProperties": _schema(arguments[1])}
    if origin is not None:
        fixed = origin is tuple and ... not in arguments
        size = {"minItems": len(arguments), "maxItems": len(arguments)} if fixed else {}
        return {"type": "array", "items": _schema(arguments[0]), **size}
    if hint in _SCALARS:
        return {"type": _SCALARS[hint]}
    return results.shared("finding") if hint is Finding else _object(hint)


if __name__ == "__main__":
    for file_name, text in every_file().items():
        (FOLDER / file_name).write_text(text, encoding="utf-8")
