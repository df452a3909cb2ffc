"""Commands for people to paste. Every mend that holds a value is built here, so that the value stays text."""

import re

_PLAIN = r"[A-Za-z0-9_@%+=:,./-]+"
# What PowerShell and cmd, too, take as it is: bare, and between double quotes.
_BARE_ANYWHERE = r"[A-Za-z0-9_+=:./-]+"
_QUOTABLE_ANYWHERE = r'(?:[^"$`%!\\\x00-\x1f\u201c-\u201e]|\\(?=[^\\]))+'

# Set on Windows, where a mend may be pasted into any of three shells. It stays right for a POSIX one.
prefers_double_quotes = False


def command(*words: object) -> str:
    return " ".join(_quoted(str(word)) for word in words)


def chained(*commands: str) -> str:
    """Each runs if the one before it succeeded. Empty ones are left out."""
    return " && ".join(filter(None, commands))


def at_top(*commands: str) -> str:
    """For commands whose paths start at the top of the work tree."""
    return f"({chained('cd ' + _TOP, *commands)})"


def from_top(path: str) -> str:
    """A pathspec that names just this path, from any subfolder."""
    return f":(top,literal){path}" if re.search(r"^[!^:]|[*?[\\]", path) else f":/{path}"


def operands(*names: str) -> list[str]:
    """Names that can't be taken for options. They go last."""
    return ["--", *names] if any(name.startswith("-") for name in names) else list(names)


_TOP = '"$(git rev-parse --show-toplevel)"'


def _quoted(word: str) -> str:
    # KEY='some text' reads better than 'KEY=some text'.
    name, equals, value = word.partition("=")
    if equals and value and re.fullmatch(_BARE_ANYWHERE if prefers_double_quotes else _PLAIN, name):
        return f"{name}={_as_text(value)}"
    return _as_text(word)


def _as_text(word: str) -> str:
    import shlex  # which the commit hook doesn't pay for

    if prefers_double_quotes and re.fullmatch(_QUOTABLE_ANYWHERE, word):
        return word if re.fullmatch(_BARE_ANYWHERE, word) else f'"{word}"'
    return shlex.quote(word)
