"""Results as JSON. A result is a NamedTuple, and its annotations give both its JSON and its schema.

A field that is None is left out, unless it is `Nullable`. So is a dictionary's that starts with `_`.
"""

from collections.abc import Iterable
from functools import cache
from typing import Annotated, Any, TypeVar

from handover.base.config import FORMAT

_Value = TypeVar("_Value")


class Schema:
    """In an annotation, the JSON Schema that stands for the type's own."""

    def __init__(self, **keywords: Any) -> None:
        self.keywords = keywords


def shared(name: str) -> dict[str, str]:
    return {"$ref": f"common.schema.json#/$defs/{name}"}


TEXT_ONLY, INLINE, NULLABLE = "text only", "inline", "nullable"

# Shown to people, and left out of the JSON, where every field is a promise.
TextOnly = Annotated[_Value, TEXT_ONLY]
# Its fields stand among those of the result that holds it.
Inline = Annotated[_Value, INLINE]
Nullable = Annotated[_Value | None, NULLABLE]

Key = Annotated[str, Schema(**shared("key"))]
# A key, or PROJECT:KEY.
Wait = Annotated[str, Schema(**shared("wait"))]
CommitId = Annotated[str, Schema(**shared("commit"))]
Severity = Annotated[str, Schema(enum=["error", "warning"])]
Date = Annotated[str, Schema(**shared("date"))]


def as_output(result: object) -> dict[str, Any]:
    """What `--json` prints."""
    return {"format": FORMAT, **as_json(result)}


def as_json(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, dict):
        return {name: as_json(part) for name, part in value.items() if name[:1] != "_"}
    kind: type = type(value)
    if not (fields := fields_of(kind)):
        return [as_json(part) for part in value] if isinstance(value, Iterable) else str(value)
    found: dict[str, Any] = {}
    for name, marks in fields.items():
        part = None if TEXT_ONLY in marks else as_json(getattr(value, name))
        if INLINE in marks:
            found.update(part or {})
        elif part is not None or NULLABLE in marks:
            found[json_name(name)] = part
    return found


def json_name(field: str) -> str:
    return "fix" if field == "mend" else field


@cache
def fields_of(kind: type) -> dict[str, tuple[object, ...]]:
    """The marks on each field of a result's class."""
    hints = getattr(kind, "__annotations__", {})
    return {name: getattr(hint, "__metadata__", ()) for name, hint in hints.items()}
