"""`handover doctor`."""

from typing import NamedTuple

from handover.install.doctor import Gate, examine
from handover.snapshot.cache import values
from handover.snapshot.reader import Reader


class Diagnosis(NamedTuple):
    ok: bool
    gates: list[Gate]


def doctor() -> Diagnosis:
    writable, values.writable = values.writable, False
    try:
        with Reader() as reader:
            gates = examine(reader)
    finally:
        values.writable = writable
    return Diagnosis(all(gate.fires for gate in gates), gates)
