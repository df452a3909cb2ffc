"""Encrypting the private store, changing its key, and decrypting it. Each is one write."""

import os
from contextlib import suppress
from pathlib import Path

from handover.base import shell
from handover.base.errors import CannotJudge
from handover.notes import search
from handover.notes.age_keys import Key
from handover.notes.encrypted import EncryptedFiles, record_of
from handover.notes.files import KEY_PLACE, SEALED
from handover.notes.notebook import Notebook


def key_at(book: Notebook, written: str) -> Key:
    path = Path(os.path.abspath(os.path.expanduser(written)))
    key = Key(str(path))
    # In the one it could be committed, and in the other it would be locked in with the notes.
    for folder in (Path(book.code.top), Path(book.repository.top), book.private.root):
        if path.resolve().is_relative_to(folder.resolve()):
            moved = str(Path.home() / path.name)
            mend = shell.chained(
                shell.command("mv", "-n", path.resolve(), moved),
                shell.command("handover", "note", "init", "--encrypt", "--identity", moved),
            )
            raise CannotJudge(f"the key must be kept outside {folder}", mend)
    return key


def encrypt(book: Notebook, key: Key | None) -> None:
    """With no key, the one on record. Another key either replaces that, or is the same in a new place."""
    root = book.made_private().root
    files = EncryptedFiles(root)
    if key and files.why_locked:
        files = EncryptedFiles(root, key)
    elif not key and not book.private.files.is_encrypted:
        mend = "handover note init --encrypt --identity ~/.ssh/id_ed25519  # or a file from age-keygen"
        raise CannotJudge("name the key to encrypt with", mend)
    old = files.key_if_open()
    book.also_write(root.parent, {KEY_PLACE: record_of(key or old)})
    book.also_write(root, files.sealed_with(key or old))
    search.forget(book)
    book.afterwards(lambda: _remove_empty_folders(root))


def decrypt(book: Notebook) -> None:
    files, root = book.private.files, book.private.root
    if not isinstance(files, EncryptedFiles):
        return
    files.key_if_open()
    contents = files.with_plain_files()
    book.also_write(root.parent, {KEY_PLACE: None})
    book.also_write(root, {**{path: file.data for path, file in contents.items()}, SEALED: None})

    def restore_times() -> None:
        """They are the only age of a note with no dates."""
        for path, file in contents.items():
            os.utime(root / path, (file.modified, file.modified))

    book.afterwards(restore_times)


def _remove_empty_folders(root: Path) -> None:
    for folder, _, _ in os.walk(root, topdown=False):
        with suppress(OSError):
            os.rmdir(folder)
