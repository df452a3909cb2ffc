"""Setting fields in the configuration, where that takes only adding or replacing their lines."""

import re
from codecs import BOM_UTF8
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import yaml

from handover.base.config import CONFIG_FILE
from handover.base.errors import CannotJudge, Malformed
from handover.base.formatting import with_line_ends_of
from handover.base.text import decode
from handover.base.yaml_text import Node, read_fields

Fields = Mapping[str, "str | Fields"]


class _Dumper(yaml.SafeDumper):
    """We read every scalar as a string, so `off` needs no quotes. `null` still does."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        tag = super().resolve(kind, value, implicit)
        return self.DEFAULT_SCALAR_TAG if kind is yaml.ScalarNode and not tag.endswith(":null") else tag


def with_fields(data: bytes, fields: Fields) -> bytes:
    """`data` must be what `read_fields` accepts. Nested fields are added to those that are there."""
    text = decode(data)
    before = _values(text)
    changed = {
        name: new
        for name, value in fields.items()
        if (new := _merged(before.get(name), value)) != before.get(name)
    }
    if not changed:
        return data
    for name, value in changed.items():
        text = _with_field(text, name, as_lines({name: value}))
    with suppress(Malformed):
        if _values(text) == before | changed:
            bom = BOM_UTF8 if data.startswith(BOM_UTF8) else b""
            return bom + with_line_ends_of(data, text)
    cause = f"can't set {', '.join(f'`{name}`' for name in changed)} without changing more of {CONFIG_FILE}"
    raise CannotJudge(cause, f"make it say this, and run the command again:\n{as_lines(changed).rstrip()}")


def as_lines(fields: Mapping[str, Any]) -> str:
    return yaml.dump(fields, Dumper=_Dumper, sort_keys=False, allow_unicode=True)


def _with_field(text: str, name: str, lines: str) -> str:
    present = re.search(rf"(?m)^{name}:.*\n?(?:[ \t].*\n?)*", text)
    if present is None:
        return text + lines if text.endswith("\n") or not text else f"{text}\n{lines}"
    if comment := re.search(r"[ \t]*#.*", present[0]):
        if "\n" in present[0].rstrip() or "\n" in lines.rstrip():  # the comment would lose its place
            return text
        lines = f"{lines.rstrip()}{comment[0]}\n"
    return text[: present.start()] + lines + text[present.end() :]


def _merged(old: Any, new: "str | Fields") -> Any:
    if isinstance(new, str):
        return new
    return {**old, **new} if isinstance(old, dict) else dict(new)


def _values(text: str) -> dict[str, Any]:
    return {name: _plain(node) for name, node in read_fields(text).items()}


def _plain(node: Node) -> Any:
    if isinstance(node.value, dict):
        return {name: _plain(part) for name, part in node.value.items()}
    return [_plain(part) for part in node.value] if isinstance(node.value, list) else node.value
