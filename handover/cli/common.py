"""What the commands share: options, JSON, and completion."""

import importlib
import sys
from collections.abc import Callable
from typing import Any

import click

from handover.base.errors import CannotJudge, Malformed
from handover.base.keys import nearest
from handover.base.results import as_output
from handover.base.text import SIZE_LIMIT, decode
from handover.system import disk, terminal
from handover.system.progress import paused, progress

# For a command whose arguments may start with a dash.
ANY_WORDS = {"ignore_unknown_options": True, "help_option_names": ["--help"]}

match_option = click.option(
    "--match", metavar="PATTERN", help="Only keys that match this glob, as in 'web.*'."
)


all_projects_option = click.option("--all-projects", is_flag=True, help="In every project on this machine.")


class LazyGroup(click.Group):
    """Under each title of the help, `sections` has `module:name` for each command, to load when it runs."""

    def __init__(
        self,
        *arguments: Any,
        sections: dict[str, dict[str, str]],
        guesses: dict[str, tuple[str, str]] | None = None,
        **settings: Any,
    ) -> None:
        super().__init__(*arguments, **settings)
        self.sections = sections
        self._places = {name: place for places in sections.values() for name, place in places.items()}
        _say_which_repeat(self.params)
        self._guesses = guesses or {}

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        typed, names = args[0], self.list_commands(ctx)
        if typed in names or typed.startswith("-") or ctx.resilient_parsing:
            return super().resolve_command(ctx, args)
        meant = nearest(typed.lower(), [*names, *self._guesses])
        advice, words = (
            self._guesses.get(meant, (f"did you mean `{meant}`?", meant)) if meant else ("", "--help")
        )
        cause = f"there is no command `{typed}`{advice and '; '}{advice}"
        raise CannotJudge(cause, f"{ctx.command_path} {words}")

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._places)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._places:
            return None
        module, _, name = self._places[cmd_name].partition(":")
        command: click.Command = getattr(importlib.import_module(f"handover.cli.{module}"), name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self._places))
        for title, names in self.sections.items():
            commands = filter(None, (self.get_command(ctx, name) for name in names))
            with formatter.section(title):
                formatter.write_dl([(f"{one.name:{width}}", one.get_short_help_str(200)) for one in commands])


def _say_which_repeat(parameters: list[click.Parameter]) -> None:
    for option in parameters:
        if isinstance(option, click.Option) and option.multiple:
            option.help = f"{option.help} Repeatable."


class Command(click.Command):
    """Its callback returns a result, which `show` or `--json` prints. One that is not `ok` is exit 1."""

    def __init__(self, *arguments: Any, show: Callable[[Any], None], **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self._show = show
        self.params.append(click.Option(["--json", "as_json"], is_flag=True, help="Print JSON."))
        _say_which_repeat(self.params)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        typed = list(args)
        rest = super().parse_args(ctx, args)
        for option in () if ctx.resilient_parsing else self.params:
            if isinstance(option, click.Option) and not (option.multiple or option.is_flag):
                self._remark_on_repeats(ctx, option, typed)
        return rest

    def _remark_on_repeats(self, ctx: click.Context, option: click.Option, typed: list[str]) -> None:
        """Click keeps the last value in silence."""
        if sum(word.startswith(tuple(option.opts)) for word in typed) < 2:
            return
        every = click.Option([*option.opts, "values"], multiple=True, nargs=option.nargs)
        parser = click.Command(
            None, params=[every if one is option else one for one in self.params]
        ).make_parser(ctx)
        *earlier, last = parser.parse_args(list(typed))[0].get("values") or [None]
        for value in (value for value in earlier if value != last):
            terminal.tell(
                f"dropped `{option.opts[-1]} {value}`: it takes one value, and a later one was given"
            )

    def invoke(self, ctx: click.Context) -> int:
        assert self.callback
        ctx.obj["as_json"] = ctx.params["as_json"]
        with progress("working"):
            result = ctx.invoke(
                self.callback, **{name: value for name, value in ctx.params.items() if name != "as_json"}
            )
        (print_json if ctx.params["as_json"] else self._show)(result)
        return 0 if getattr(result, "ok", True) else 1


def command(
    name: str, show: Callable[[Any], None], **settings: Any
) -> Callable[[Callable[..., object]], Command]:
    return click.command(name, cls=Command, show=show, **settings)


def given(name: str) -> Any:
    """The value of one of the running command's parameters, for a `show` that depends on it."""
    return click.get_current_context().params[name]


def print_json(result: object) -> None:
    import json

    print(json.dumps(as_output(result)))


@paused()
def read_input(path: str) -> tuple[bytes, str]:
    """A file's bytes, or standard input's for `-`, and the name to give it in a message."""
    if path == "-":
        return sys.stdin.buffer.read(SIZE_LIMIT + 1), "standard input"
    return disk.read_file(path), path


def read_text(path: str) -> str:
    data, source = read_input(path)
    try:
        return decode(data)
    except Malformed as fault:
        raise fault.in_file(source) from None


def key_completion(
    *states: str, suffix: str = ""
) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    def complete(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
        from handover.operations.lookup import keys_in

        try:
            return [key + suffix for key in keys_in(states) if key.startswith(typed.lower())]
        except (CannotJudge, OSError):
            return []

    return complete
