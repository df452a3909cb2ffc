"""Rewriting a user's JSON in its own style. It may have comments and trailing commas, which stay."""

import json
import re
from functools import partial
from typing import Any

from handover.base.formatting import as_json

_STRING, _COMMENT = r'"(?:[^"\\\n]|\\.)*"', r"//[^\r\n]*|/\*(?s:.*?)\*/"


def as_plain(text: str) -> str:
    """With spaces for what JSON doesn't allow, so that everything else keeps its place."""
    for unwanted in (_COMMENT, r",(?=\s*[]}])"):
        text = re.sub(f"({_STRING})|{unwanted}", lambda found: found[1] or re.sub(r".", " ", found[0]), text)
    return text


def comments_in(text: str) -> list[str]:
    return list(filter(None, re.findall(f"{_STRING}|({_COMMENT})", text)))


def rewritten(text: str, value: Any) -> str:
    """Plain JSON gets Prettier's style, unless it has a line for each item of even a short list."""
    indent = found[1] if (found := re.search(r'\n([ \t]+)"', text)) else "  "
    if as_plain(text) != text:
        text = text if as_plain(text).strip() else f"{text.rstrip()}\n{{\n}}\n"
        while changed := _one_change(text, _after_space(as_plain(text), 0), value, indent, 1):
            text = changed
        return text
    spread, before = partial(json.dumps, indent=indent, ensure_ascii=False), json.loads(text.strip() or "{}")
    is_spread = text.strip() == spread(before) != as_json(before, indent).strip()
    return f"{spread(value)}\n" if is_spread else as_json(value, indent)


def _one_change(text: str, start: int, new: Any, indent: str, depth: int) -> str | None:
    """None once the value that starts there is `new`. What is added comes first, clear of any comment."""
    plain = as_plain(text)
    old, end = json.JSONDecoder().raw_decode(plain, start)
    if not (isinstance(old, dict | list) and type(old) is type(new)):
        return None if old == new else text[:start] + json.dumps(new, ensure_ascii=False) + text[end:]
    members = _members(plain, start)
    for name, first, value_start, last in members:
        if name not in new:
            return _without(text, plain, first, last)
        if isinstance(new, dict) and (
            changed := _one_change(text, value_start, new[name], indent, depth + 1)
        ):
            return changed
    for name in (name for name in new if name not in old):
        label, value = (f"{json.dumps(name)}: ", new[name]) if isinstance(new, dict) else ("", name)
        lines = f"\n{label}{as_json(value, indent).strip()}".replace("\n", "\n" + indent * depth)
        return text[: start + 1] + lines + ("," if members else "") + text[start + 1 :]
    return None


def _members(plain: str, start: int) -> list[tuple[Any, int, int, int]]:
    """Each name, or each item of a list, with where it starts, where its value does, and where that ends."""
    found, at, read = [], _after_space(plain, start + 1), json.JSONDecoder().raw_decode
    while plain[at] not in "]}":
        name, end = read(plain, at)
        value_start = _after_space(plain, end) if plain[start] == "{" else at
        end = read(plain, value_start)[1]
        found.append((name, at, value_start, end))
        at = _after_space(plain, end)
    # Of two with one name, the last counts.
    return list({one[0]: one for one in found}.values()) if plain[start] == "{" else found


def _after_space(plain: str, at: int) -> int:
    return len(plain) - len(plain[at:].lstrip(" \t\r\n,:"))


def _without(text: str, plain: str, first: int, last: int) -> str:
    before, after = text[:first], text[last:]
    if comma := re.match(rf"(?:\s|{_COMMENT})*+,", after):
        after = comma[0][:-1] + after[comma.end() :]
    elif (previous := plain[:first].rstrip()).endswith(","):
        before = before[: len(previous) - 1] + before[len(previous) :]
    return (before.rstrip() if after.startswith(("\n", "\r")) else before) + after
