import click

from handover.cli.common import emit, json_option, present
from handover.install.doctor import Gate, examine
from handover.snapshot.cache import values
from handover.snapshot.reader import Reader
from handover.terminal import say


@click.command("doctor")
@json_option
def run(as_json: bool) -> int:
    """Show whether each gate really fires, and the mend for each that doesn't.

    It changes nothing, and runs none of your own hooks.

    \b
    Example:
      handover doctor
    """
    values.writable = False
    with Reader() as reader:
        gates = examine(reader)
    ok = not any(gate.fix for gate in gates)
    if as_json:
        emit(ok=ok, gates=[present(**gate._asdict(), fires=gate.fix is None) for gate in gates])
    else:
        show_gates(gates)
    return 0 if ok else 1


def show_gates(gates: list[Gate]) -> None:
    for gate in gates:
        say(("off", "red") if gate.fix else ("ok ", "green"), f"  {gate.name}: {gate.detail}")
        if gate.fix:
            say(("  hint:", "cyan"), "\n" if "\n" in gate.fix else " ", gate.fix)
