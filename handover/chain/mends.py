"""The commands that mend a chain's faults, fitted to where the fault was found."""

from shlex import quote

from handover.chain.ancestry import Version
from handover.chain.ledger import Ledger
from handover.chain.state import Place


def from_top(path: str) -> str:
    """A pathspec that works from any subfolder."""
    return quote(f":/{path}")


def at_top(command: str) -> str:
    return f'(cd "$(git rev-parse --show-toplevel)" && {command})'


def join(ledger: Ledger) -> str:
    if ledger.handovers.draft:
        return new(ledger)
    return _recorded(ledger, "handover merge")


def new(ledger: Ledger, flags: str = "") -> str:
    command = f"handover new {flags}".rstrip()
    # `new` stages again a draft that was staged.
    restaged = ledger.handovers.draft is not None and len(ledger.handovers.heads_but_draft) < 2
    if not restaged:
        command = _recorded(ledger, command)
    return f"handover merge && {command}" if len(ledger.handovers.heads_but_draft) > 1 else command


def _recorded(ledger: Ledger, command: str) -> str:
    if ledger.snapshot.place is Place.REVISION:
        return f"{command} --commit"
    if ledger.snapshot.place is Place.INDEX:
        return f"{command} && git add {from_top(ledger.config.directory)}"
    return command


def restore(ledger: Ledger, version: Version) -> str:
    command = f"git checkout {version.commit.sha[:12]} -- {from_top(version.path)}"
    path = version.path
    if not ledger.config.is_handover(path):
        path = f"{ledger.config.directory}/{path.rpartition('/')[2]}"
        move = f"mkdir -p {quote(ledger.config.directory)} && git mv {quote(version.path)} {quote(path)}"
        command += f" && {at_top(move)}"
    if ledger.snapshot.place is Place.REVISION:
        command += f" && {commit('restore a handover', path)}"
    return command


def commit(act: str, path: str) -> str:
    return f"git commit -m 'handover: {act}' -m 'The chain needs it.' -m 'Thread: none' -- {from_top(path)}"
