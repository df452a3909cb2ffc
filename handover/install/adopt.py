"""The first configuration of a repository."""

import os
from pathlib import Path

from handover.base import shell
from handover.base.config import CONFIG_FILE, FORMAT
from handover.base.yaml_edit import Fields, as_lines, with_fields
from handover.git import files, walk
from handover.git.default_branch import DefaultBranch
from handover.message.reading import Message
from handover.snapshot.reader import Reader
from handover.system import disk, portable
from handover.system.progress import progress


@progress("searching history")
def write_config(reader: Reader) -> list[str]:
    """Says what it did. That is nothing if there is a configuration already."""
    if reader.config_on_disk() is not None:
        return []
    path = os.path.join(reader.repository.top, CONFIG_FILE)
    if folders := _moved_projects(reader):
        return _take_over(reader, *folders)
    if earlier := _held_by_history(reader):
        disk.write_file(path, earlier)
        return [f"restored {CONFIG_FILE} from history"]
    lines = [f"format: {FORMAT}", f"directory: {portable.as_spelt(reader.repository.top, 'handovers')}"]
    lines.append(as_lines({"default_branch": DefaultBranch(reader.repository, None).name}).rstrip())
    if reader.parents and not _names_threads(reader):
        lines.append(f"since: {reader.parents[0]}")
    disk.write_file(path, "".join(f"{line}\n" for line in lines).encode())
    return [f"wrote {CONFIG_FILE}"]


def _moved_projects(reader: Reader) -> list[str]:
    """The folders whose configuration is this history's own, and no library's. The current one is first.

    Only a project's own commits name threads.
    """
    repository, folders = reader.repository, []
    listed = files.in_commit(repository, reader.parents[0])() if reader.parents else {}
    for path in (path for path in listed if path.endswith(f"/{CONFIG_FILE}")):
        changers = walk.ids_touching(repository, reader.parents, path, merges=False)
        if any(Message(commit.message).thread_lines for commit in walk.messages_of(repository, changers)):
            folders.append(path.rpartition("/")[0])
    here = Path.cwd().resolve()
    return sorted(folders, key=lambda folder: not here.is_relative_to(Path(repository.top, folder).resolve()))


def _take_over(reader: Reader, folder: str, *others: str) -> list[str]:
    """A repository has one configuration, at its top, and one chain."""
    blobs = files.in_commit(
        reader.repository, reader.parents[0], *(f"{f}/{CONFIG_FILE}" for f in (folder, *others))
    )()
    blob = blobs[f"{folder}/{CONFIG_FILE}"]
    config = reader.store.old_config(blob)
    directory = f"{folder}/{config.directory}"
    fields: Fields = {"directory": directory}
    if config.memory:
        fields = {**fields, "memory": {"directory": f"{folder}/{config.memory['directory']}"}}
    data = with_fields(reader.store.bytes_of(blob), fields)
    disk.write_file(os.path.join(reader.repository.top, CONFIG_FILE), data)
    remarks = [f"wrote {CONFIG_FILE} from {folder}/{CONFIG_FILE}, which is no longer read"]
    for other in others:
        theirs = f"{other}/{reader.store.old_config(blobs[f'{other}/{CONFIG_FILE}']).directory}"
        move = shell.command("git", "mv", theirs, f"{directory}/{other.replace('/', '-')}")
        remarks.append(f"to bring in the threads of {other} too: {shell.at_top(move)}")
    return remarks


def _held_by_history(reader: Reader) -> bytes | None:
    """Writing a fresh one would move `since` up, and so forget every thread."""
    places = ["", *reader.parents]
    if reader.parents:
        changers = walk.ids_touching(reader.repository, reader.parents, CONFIG_FILE, merges=True, most=5)
        places += [f"{sha}{step}" for sha in changers for step in ("", "^")]
    blob = next(filter(None, map(reader.store.config_blob, places)), None)
    return reader.store.bytes_of(blob) if blob else None


def _names_threads(reader: Reader) -> bool:
    return any(commit.keys for commit in walk.with_thread_lines(reader.repository, reader.parents))
