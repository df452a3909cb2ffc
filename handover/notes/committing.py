"""Which of the shared store's changed files go into a handover's commit."""

from contextlib import suppress

from handover.base import shell
from handover.base.errors import Malformed
from handover.chain.notes.log import INDEX
from handover.git import files
from handover.notes import index
from handover.notes.files import is_markdown
from handover.notes.note import Note
from handover.notes.notebook import Notebook
from handover.notes.store import is_note
from handover.snapshot.reader import Reader


def changed_files(reader: Reader, folder: str) -> tuple[list[str], list[str]]:
    """Their paths, and a remark on each that is left out. Git doesn't list those that it ignores."""
    changed = [path.removeprefix(f"{folder}/") for path in files.uncommitted(reader.repository, folder)]
    own = [path for path in changed if is_markdown(path) or path == ".gitattributes"]
    if not own:
        return [], []
    store = Notebook(reader).shared
    left_out = []
    for path in filter(is_note, own):
        with suppress(Malformed):  # the rules say what is wrong with it
            if Note(path, store.bytes_of(path)).type == "user" and not store.committed(path):
                left_out.append(path)
    remarks = [
        f"left out {store.shown(path)}, since a note of type `user` is personal. To publish it: "
        + shell.command("git", "add", shell.from_top(store.shown(path)))
        + " && git commit"
        for path in left_out
    ]
    # The index gives each note's description.
    hidden = {
        *left_out,
        *(path.removeprefix(f"{folder}/") for path in files.ignored_in(reader.repository, folder)),
    }
    if INDEX in own and not hidden.isdisjoint(index.links_in(store.text_of(INDEX))):
        left_out.append(INDEX)
        remarks.append(f"left out {store.shown(INDEX)}, since it describes a note that is not committed")
    return [f"{folder}/{path}" for path in own if path not in left_out], remarks
