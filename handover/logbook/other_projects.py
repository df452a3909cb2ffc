"""Whether a thread in another project is finished. Nothing else of that project is passed on."""

from collections.abc import Callable
from functools import cached_property

from handover.base.errors import CannotJudge
from handover.chain.view import OtherThread, View
from handover.chain.waits import unfinished
from handover.snapshot.reader import Reader, open_registered


class OtherProjects:
    """`view_of` gives a project's threads."""

    def __init__(self, view_of: Callable[[Reader], View]) -> None:
        self._view_of = view_of
        self._known: dict[str, OtherThread] = {}

    @cached_property
    def _paths(self) -> dict[str, str]:
        from handover.snapshot import registry

        return dict(registry.every_project())

    def thread(self, wait: str) -> OtherThread:
        if wait not in self._known:
            self._known[wait] = self._look_up(*wait.split(":"))
        return self._known[wait]

    def _look_up(self, project: str, key: str) -> OtherThread:
        if project not in self._paths:
            return OtherThread(False, "no such project is known on this machine")
        try:
            with open_registered(self._paths[project]) as reader:
                view = self._view_of(reader)
                if not view.state(key):
                    return OtherThread(False, "that project has no such thread")
                return OtherThread(not unfinished(key, view.awaited_entry_of))
        except (CannotJudge, OSError):
            return OtherThread(False, "that project can't be read")
