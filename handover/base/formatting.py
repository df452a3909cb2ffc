"""Living with formatters: writing as prettier would, and reading past what any of them changes."""

import re

# Prettier's default, past which it breaks a list in brackets.
_WIDTH = 80

# What mdformat makes of front matter when it lacks its plugin: a rule, and the fields as a heading or prose.
_FLATTENED = rb"_{70}\r?\n\r?\n(?:## )?[\w\\-]+:\s"
FLATTENED = "mdformat has turned the front matter into text, as it does without mdformat-frontmatter"
UNFLATTEN = "put each field back on its own line, between two `---` lines"

_BULLET = r"(?:[-*+]|\d{1,9}[.)])(?=\s)"
_ESCAPE = r"\\([!-/:-@\[-`{-~])"
_AUTOLINK = r"<([^\s<>]+(?:@|://)[^\s<>]+)>"
# A rule, an underline, a fence, or the line below a table's head.
_DRAWN = r"(?m)^[ \t>]*+(?:[-=_*|: \t]{3,}+|(?:`{3,}|~{3,})[\w+-]*+)$"
_LINE_MARKS = rf"(?m)^(?:[ \t>]++|{_BULLET}|#+(?=\s))++"
# Scripts that use no spaces may be wrapped anywhere, so each of their letters stands alone.
_TOKEN = r"[^\W_\u2e80-\U0010ffff]+|\S"
_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha())


def unescaped(markdown: str) -> str:
    return re.sub(_ESCAPE, r"\1", markdown) if "\\" in markdown else markdown


def unmarked(markdown: str) -> str:
    """Without the backslashes, and the brackets around addresses, that a formatter adds."""
    return re.sub(_AUTOLINK, r"\1", unescaped(markdown)) if "<" in markdown else unescaped(markdown)


def gist(markdown: str) -> str:
    """Equal for two texts that differ only in wrapping, escapes and the style of their markup.

    Notes' logs hold hashes of it, so a change here makes `lint` report the notes that it affects.
    """
    text = re.sub(_LINE_MARKS, "", re.sub(_DRAWN, "", markdown))
    if "&" in text:
        import html

        text = html.unescape(text)
    text = re.sub(_AUTOLINK, r"\1", re.sub(r"\\++(?![^\W_])|\\(?=\\)", "", text))
    return " ".join(re.findall(_TOKEN, text.replace("*", "_")))


def reads_alike(one: str, other: str) -> bool:
    return one == other or (not _surely_differ(one, other) and gist(one) == gist(other))


def _surely_differ(one: str, other: str) -> bool:
    """Far quicker than `gist`, which keeps every letter but those of an entity or a fence's language."""
    both = one + other
    if "&" in both or "```" in both or "~~~" in both:
        return False
    return _letters(one) != _letters(other)


def _letters(text: str) -> bytes:
    return text.encode("ascii", "ignore").translate(None, _NOT_LETTERS)


def is_flattened(data: bytes) -> bool:
    return data.startswith(b"_") and re.match(_FLATTENED, data) is not None


def blocks_of(text: str) -> list[str]:
    """Its lines, but a list item that has been wrapped stays in one piece."""
    return re.findall(r"(?m)^[-*+] .*(?:\n {2,4}(?![-*+] |\d+[.)] )\S.*)*|^.*", text)


def unwrapped(block: str) -> str:
    """One of those on one line, with the bullet that the tool writes."""
    line = " ".join(block.split())
    return f"- {line[2:]}" if block[:2] in ("* ", "+ ") else line


def quoted(text: str) -> str:
    """A string in YAML, with the quotes that prettier would choose."""
    import json

    escaped = re.sub(
        r"[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]",
        lambda found: f"\\u{ord(found[0]):04x}",
        json.dumps(text, ensure_ascii=False),
    )
    if '"' in text and escaped[1:-1].replace('\\"', '"') == text:
        return "'" + text.replace("'", "''") + "'"
    return escaped


def listed(name: str, items: list[str]) -> list[str]:
    """The lines of a list in YAML. Bytes stand for columns, which they never fall short of."""
    line = f"{name}: [{', '.join(items)}]"
    return [line] if len(line.encode()) <= _WIDTH else [f"{name}:", *(f"  - {item}" for item in items)]


def as_json(value: object, indent: str = "  ") -> str:
    """Laid out as prettier would: a list that is short and simple stays on one line."""
    import json

    def laid_out(value: object, margin: str, taken: int) -> str:
        if not value or not isinstance(value, dict | list | tuple):
            return json.dumps(value, ensure_ascii=False)
        if isinstance(value, dict):
            brackets = "{}"
            rows = [(f"{json.dumps(name, ensure_ascii=False)}: ", item) for name, item in value.items()]
        else:
            brackets, rows = "[]", [("", item) for item in value]
            line = "" if _is_complex(value) else json.dumps(value, ensure_ascii=False)
            if line and taken + len(line) <= _WIDTH:
                return line
        inner = margin + indent
        lines = (
            inner + name + laid_out(item, inner, len(inner.expandtabs(2) + name) + (number < len(rows)))
            for number, (name, item) in enumerate(rows, 1)
        )
        return brackets[0] + "\n" + ",\n".join(lines) + "\n" + margin + brackets[1]

    return laid_out(value, "", 0) + "\n"


def _is_complex(value: object) -> bool:
    if not isinstance(value, list | tuple):
        return isinstance(value, dict) and bool(value)
    is_table = len(value) > 1 and all(isinstance(row, list | tuple) and len(row) > 1 for row in value)
    return is_table or any(map(_is_complex, value))


def with_line_ends_of(original: bytes | None, text: str) -> bytes:
    return re.sub("\r?\n", "\r\n" if b"\r\n" in (original or b"") else "\n", text).encode(
        errors="backslashreplace"
    )
