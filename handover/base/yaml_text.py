"""YAML with every scalar read as a string, every value's line kept, and no aliases."""

from collections.abc import Iterator
from typing import NamedTuple

import yaml

from handover.base.errors import Malformed

LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MAX_DEPTH = 20
_SLIPS = {
    "\t": ("a tab", "use spaces"),
    "\xa0": ("a no-break space", "use plain spaces"),
    "```": ("a Markdown fence", "delete the fence's two lines"),
}
_NULLS = ("", "~", "null", "Null", "NULL")


class Node(NamedTuple):
    """`value` is None where nothing was written. A field's line is that of its name."""

    value: "str | list[Node] | dict[str, Node] | None"
    line: int


def read_fields(text: str, first_line: int = 1) -> dict[str, Node]:
    """The top-level mapping of `text`, which starts at `first_line` of its file."""
    try:
        events = yaml.parse(text, Loader=LOADER)
        documents = [
            _node(next(events), events, first_line, 0)
            for event in events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        line = mark.line if mark else 0
        written = "".join(text.split("\n")[line : line + 1])
        cause, mend = next(
            (slip for sign, slip in _SLIPS.items() if sign in written),
            (error.problem, "check the indent, and quote text that holds : # [ or *"),
        )
        raise Malformed(first_line + line, f"not valid YAML: {cause}", mend) from None
    except yaml.reader.ReaderError as error:
        line = first_line + text.count("\n", 0, error.position)
        raise Malformed(line, "not valid YAML: a control character", "delete it") from None
    documents = [document for document in documents if document.value is not None]
    if len(documents) > 1:
        raise Malformed(documents[1].line, "a second YAML document starts here", "delete the `---` above it")
    if not documents:
        return {}
    if not isinstance(documents[0].value, dict):
        raise Malformed(documents[0].line, "expected fields", "write one `name: value` on each line")
    return documents[0].value


def _node(event: yaml.Event, events: Iterator[yaml.Event], first_line: int, depth: int) -> Node:
    line = first_line + (event.start_mark.line if event.start_mark else 0)
    if isinstance(event, yaml.AliasEvent):
        raise Malformed(line, "YAML aliases are not allowed", "write the value out, or quote it")
    if isinstance(event, yaml.ScalarEvent):
        return Node(None if not event.style and event.value in _NULLS else event.value, line)
    if depth > _MAX_DEPTH:
        raise Malformed(line, f"nesting is over the limit of {_MAX_DEPTH} levels", "flatten it")
    children = []
    while not isinstance(child := next(events), yaml.CollectionEndEvent):
        children.append(_node(child, events, first_line, depth + 1))
    if isinstance(event, yaml.SequenceStartEvent):
        return Node(children, line)
    fields: dict[str, Node] = {}
    for name, value in zip(children[::2], children[1::2], strict=True):
        if not isinstance(name.value, str):
            raise Malformed(name.line, "a field's name must be text", "write `name: value`")
        # Pasted text indents with no-break spaces, which YAML takes for part of the name.
        if name.value != name.value.strip() or ":\xa0" in name.value:
            raise Malformed(name.line, "a field's name holds a no-break space", "use plain spaces")
        if name.value in fields:
            cause = f"`{name.value}` is repeated from line {fields[name.value].line}"
            raise Malformed(name.line, cause, "keep one of them")
        fields[name.value] = Node(value.value, name.line)
    return Node(fields, line)
