"""Commands for people to paste. Every hint that holds a value is built here, so that the value stays text."""

import re

_PLAIN = r"[A-Za-z0-9_@%+=:,./-]+"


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
    import shlex  # which the commit hook doesn't pay for

    # KEY='some text' reads better than 'KEY=some text'.
    name, equals, value = word.partition("=")
    return (
        f"{name}={shlex.quote(value)}"
        if equals and value and re.fullmatch(_PLAIN, name)
        else shlex.quote(word)
    )
