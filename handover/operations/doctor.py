"""`handover doctor`."""

from typing import NamedTuple

from handover.base.errors import NoRepository
from handover.install.agent_doctor import examine_agents
from handover.install.doctor import examine
from handover.install.gate import Gate
from handover.notes.notebook import why_locked
from handover.snapshot.cache import values
from handover.snapshot.reader import Reader


class Diagnosis(NamedTuple):
    ok: bool
    gates: list[Gate]


def doctor() -> Diagnosis:
    try:
        reader = Reader()
    except NoRepository:
        if not (gates := examine_agents(None)):
            raise
        return Diagnosis(all(gate.fires for gate in gates), gates)
    writable, values.writable = values.writable, False
    try:
        with reader:
            gates = examine(reader)
            if any(gate.name == "configuration" and gate.fires for gate in gates):
                gates += _locked_notes(reader)
    finally:
        values.writable = writable
    return Diagnosis(all(gate.fires for gate in gates), gates)


def _locked_notes(reader: Reader) -> list[Gate]:
    why = reader.config.memory and why_locked(reader.repository)
    return [Gate("private-notes", why.message, why.mend)] if why else []
