from handover.cli.common import command
from handover.install.gate import Gate
from handover.operations import doctor as operation
from handover.operations.doctor import Diagnosis
from handover.system.terminal import say


def show_gates(gates: list[Gate]) -> None:
    for gate in gates:
        say(("ok ", "green") if gate.fires else ("off", "red"), f"  {gate.name}: {gate.detail}")
        if gate.mend:
            say(("  hint:", "cyan"), "\n" if "\n" in gate.mend else " ", gate.mend)


def _show(diagnosis: Diagnosis) -> None:
    show_gates(diagnosis.gates)


@command("doctor", _show)
def run() -> Diagnosis:
    """Show whether each gate really fires, and how to mend it.

    It changes nothing, and runs none of your own hooks.

    \b
    Example:
      handover doctor
    """
    return operation.doctor()
