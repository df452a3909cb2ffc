"""A JSON object that a user or an agent wrote, with each fault placed on its line."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from handover.base.errors import CannotJudge, Malformed
from handover.base.keys import did_you_mean
from handover.base.text import decode


class JsonInput:
    """`example` shows the right shape, and is the mend for most faults."""

    def __init__(self, data: bytes, source: str, example: str) -> None:
        self._source, self._example = source, example
        try:
            self._text = decode(data)
            self.value = json.loads(self._text, object_pairs_hook=self._without_repeats)
        except json.JSONDecodeError as error:
            raise Malformed(error.lineno, f"not valid JSON: {error.msg}", example).in_file(source) from None
        except (RecursionError, ValueError):
            raise self.fault("", "the JSON is too large, or nested too deeply") from None
        except Malformed as fault:
            raise fault.in_file(source) from None

    def fault(self, name: str, cause: str, mend: str | None = None) -> CannotJudge:
        """On the first line that has this field."""
        place = self._text.find(json.dumps(name, ensure_ascii=False)) if name else 0
        line = self._text.count("\n", 0, max(place, 0)) + 1
        return Malformed(line, cause, mend or self._example).in_file(self._source)

    @contextmanager
    def at(self, name: str) -> Iterator[None]:
        try:
            yield
        except CannotJudge as error:
            raise self.fault(name, error.message, error.mend) from None

    def fields(self, name: str, value: object, known: tuple[str, ...] | None = None) -> dict[str, Any]:
        """`name` is empty for the outermost object. Where the fields are `known`, null means not given."""
        if not isinstance(value, dict):
            raise self.fault(name, f"`{name}` must be an object" if name else "expected one JSON object")
        for field in value:
            if known and field not in known:
                raise self.fault(field, f"unknown field `{field}`{did_you_mean(field.lower(), known)}")
        return {field: part for field, part in value.items() if part is not None or not known}

    def _without_repeats(self, pairs: list[tuple[str, object]]) -> dict[str, object]:
        fields: dict[str, object] = {}
        for name, value in pairs:
            if name in fields:
                raise self.fault(name, f"`{name}` is repeated", "keep one of them")
            fields[name] = value
        return fields
