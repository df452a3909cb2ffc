"""Finding the handover or the thread that the user means."""

from handover.base import shell
from handover.base.errors import CannotJudge
from handover.base.keys import nearest
from handover.chain.view import View
from handover.logbook.upcoming import current
from handover.snapshot.reader import open_project


def keys_in(states: tuple[str, ...]) -> list[str]:
    """For completion."""
    with open_project() as reader:
        view = current(reader)
        return [key for key in sorted(view.known) if view.state(key) in states]


def find_handover(view: View, part: str | None) -> str:
    """With no `part`, the head."""
    names = view.handovers.paths
    if not names:
        raise CannotJudge("there is no handover yet", "handover new")
    wanted = (part or "").rpartition("/")[2].removesuffix(".md")
    if wanted in names:
        return wanted
    matches = view.heads if part is None else sorted(name for name in names if wanted.lower() in name.lower())
    if len(matches) == 1:
        return matches[0]
    if not matches:
        raise CannotJudge(
            f"no handover's id has `{part}` in it" if part else "there is no head", "handover log"
        )
    listed = ", ".join(matches[-5:]) + (f" and {len(matches) - 5} more" if len(matches) > 5 else "")
    problem = "the chain has several heads" if part is None else f"`{part}` is part of several ids"
    raise CannotJudge(f"{problem}: {listed}", f"name one, such as {matches[-1]}")


def find_key(view: View, written: str) -> str:
    key = written.strip().lower()
    if view.state(key):
        return key
    if other := nearest(key, view.known):
        raise CannotJudge(
            f"no thread has the key `{written}`; did you mean `{other}`?",
            shell.command("handover", "thread", other),
        )
    raise CannotJudge(f"no thread has the key `{written}`", "handover threads --all")
