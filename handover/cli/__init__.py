"""The `handover` command: parse, call, print. Each command's module is loaded only when it is run."""

import gc
import os
import sys
from itertools import takewhile

import click

from handover import __version__
from handover.base.errors import CannotJudge, Refused
from handover.cli.common import LazyGroup, print_json
from handover.cli.guesses import GUESSES
from handover.operations.failures import Failure, Problem, Refusal, explained
from handover.system import portable, terminal

COMMANDS = {
    "Every day": "boot next open update close undo new search thread why",
    "Looking back": "status threads changes log show graph report",
    "Setting up": "init install import doctor uninstall",
    "The rest": "note transcript sync projects check merge mcp",
}
_SHARING_A_MODULE = {"open": "changing:open_thread", "update": "changing:update", "close": "changing:close"}
_SECTIONS = {
    title: {name: _SHARING_A_MODULE.get(name, f"{name}_command:run") for name in names.split()}
    for title, names in COMMANDS.items()
}


def _enter(_context: click.Context, _option: click.Parameter, folders: tuple[str, ...]) -> None:
    """As in git, each is taken from the one before, and an empty one changes nothing."""
    for folder in filter(None, folders):
        os.chdir(folder)


@click.group(
    cls=LazyGroup,
    sections=_SECTIONS,
    guesses=GUESSES,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option(
    "-C", multiple=True, metavar="DIR", expose_value=False, callback=_enter, help="Run as if started in DIR."
)
@click.version_option(__version__, prog_name="handover", message="%(prog)s %(version)s")
def handover() -> None:
    """Never lose a thread of work between sessions.

    Commits name the threads that they advance, and each handover must list every thread, open or closed.

    \b
    Examples:
      handover init
      git commit -m 'auth: retry' -m 'It fails at night.' -m 'Thread: retry'
      handover new -m 'Retry half done' --commit
      handover thread retry

    Exit codes: 0 fine, 1 refused by a rule, 2 could not judge.
    """


def main() -> None:
    # History makes many small objects and no cycles, so collecting would only cost time.
    gc.disable()
    portable.set_up_output()
    try:
        code = run(sys.argv[1:])
        sys.stdout.flush()
    except OSError as error:
        if not portable.is_closed_pipe(error):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 141
    # Nothing is left to do but free those objects one by one.
    sys.stderr.flush()
    os._exit(code)


def run(arguments: list[str]) -> int:
    # A guess, for a failure that comes before the command has parsed its arguments.
    asked = {"as_json": "--json" in takewhile("--".__ne__, arguments)}
    try:
        return int(handover.main(arguments, prog_name="handover", standalone_mode=False, obj=asked) or 0)
    except Refused as refusal:
        if asked["as_json"]:
            print_json(Refusal(False, refusal.findings))
        else:
            terminal.show_findings(refusal.findings, to=sys.stderr)
        return 1
    except click.exceptions.NoArgsIsHelpError as request:
        request.show()
        return 2
    except SystemExit:
        # Click exits by itself after completing, and on a closed pipe with 1, which here means a refusal.
        if os.environ.get("_HANDOVER_COMPLETE"):
            raise
        return 141
    except click.Abort:
        return 130
    except click.ClickException as usage:
        context = getattr(usage, "ctx", None)
        mend = f"{context.command_path if context else 'handover'} --help"
        error = explained(CannotJudge(usage.format_message(), mend))
    except (CannotJudge, OSError) as failure:
        if portable.is_closed_pipe(failure):
            raise
        error = explained(failure)
    if asked["as_json"]:
        print_json(Failure(Problem(error.message, error.mend)))
    else:
        terminal.show_error(error)
    return 2
