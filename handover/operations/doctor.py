"""`handover doctor`."""

from contextlib import suppress
from typing import NamedTuple

from handover.base.errors import CannotJudge, NoRepository
from handover.git.repository import open_for_set_up
from handover.install.agent_doctor import examine_agents
from handover.install.doctor import examine
from handover.install.gate import Gate
from handover.notes.notebook import private_store
from handover.snapshot import private
from handover.snapshot.cache import values
from handover.snapshot.reader import Reader, open_project


class Diagnosis(NamedTuple):
    ok: bool
    gates: list[Gate]


def doctor() -> Diagnosis:
    try:
        repository = open_for_set_up()
    except NoRepository:
        if not (gates := examine_agents(None)):
            raise
        return Diagnosis(all(gate.fires for gate in gates), gates)
    writable, values.writable = values.writable, False
    try:
        with open_project(repository) as reader:
            gates = examine(reader)
            if any(gate.name == "configuration" and gate.fires for gate in gates):
                gates += _locked_notes(reader)
            if repository.has_work_tree:
                gates += _related_folders(reader)
    finally:
        values.writable = writable
    return Diagnosis(all(gate.fires for gate in gates), gates)


def _related_folders(reader: Reader) -> list[Gate]:
    """Nothing is wrong, so these pass: two projects may have begun as one."""
    with suppress(CannotJudge):  # whatever needs the private folder says why it can't be had
        return [
            Gate("private-folder", f"this clone doesn't use {folder}. If that is this project's too: {mend}")
            for folder, mend in private.related_folders(reader.code.repository)
        ]
    return []


def _locked_notes(reader: Reader) -> list[Gate]:
    why = reader.config.memory and private_store(reader.code.repository).files.why_locked
    return [Gate("private-notes", why.message, why.mend)] if why else []
