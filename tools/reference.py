"""`make reference`: writes the page of commands and flags from the help."""

import inspect
from collections.abc import Iterator
from pathlib import Path

import click

from handover.cli import handover
from handover.cli.common import LazyGroup

PAGE = Path(__file__).parent.parent / "docs/reference/commands.md"

_OPENING = """\
# Commands

<!-- `make reference` writes this page from the help. -->

This page holds each command's `--help`, less its examples.
Every command takes `--json`; see [scripting](scripting.md).\
"""


def page() -> str:
    told: set[str] = set()
    return "\n\n".join([_OPENING, *_options(handover, told), *_sections(handover, told)]) + "\n"


def _sections(group: LazyGroup, told: set[str], *path: str) -> Iterator[str]:
    for title, names in group.sections.items():
        if not path:
            yield f"## {title}"
        for name in names:
            command = group.get_command(click.Context(group), name)
            if isinstance(command, LazyGroup):
                yield from _sections(command, told, name)
            elif command:
                yield from _command(command, told, *path, name)


def _command(command: click.Command, told: set[str], *path: str) -> Iterator[str]:
    arguments = command.collect_usage_pieces(click.Context(command))[1:]
    yield f"### {' '.join(path)}"
    first, *others = inspect.cleandoc(command.help or "").split("\n\n")
    yield f"`{' '.join([*path, *arguments])}`: {first}" if arguments else first
    for paragraph in others:
        if not paragraph.startswith("\b"):
            yield paragraph
        elif not paragraph.startswith("\b\nExample"):
            yield f"```text{paragraph[1:]}\n```"
    yield from _options(command, told)


def _options(command: click.Command, told: set[str]) -> Iterator[str]:
    """A flag that means the same as one in `told` is only named."""
    options = (one for one in command.params if isinstance(one, click.Option) and one.opts != ["--json"])
    rows, repeated = [], []
    for flag, text in filter(None, (option.get_help_record(click.Context(command)) for option in options)):
        row = f"- `{flag}`: {text.partition('  [')[0]}"
        if row in told:
            repeated.append(f"`{flag.rpartition(', ')[2].split()[0]}`")
        else:
            rows.append(row)
        told.add(row)
    if repeated:
        rows.append(f"- As above: {', '.join(repeated)}.")
    if rows:
        yield "\n".join(rows)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
