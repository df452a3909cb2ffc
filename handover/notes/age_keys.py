"""The user's age or SSH identity file, and encrypting with it."""

import os
from pathlib import Path
from typing import Any

from handover.base import shell
from handover.base.errors import CannotJudge, Malformed
from handover.base.text import decode
from handover.system import disk

_AGE_KEY = "AGE-SECRET-KEY-"
NEW_KEY = "age-keygen -o ~/handover-key.txt && handover note init --encrypt --identity ~/handover-key.txt"


class Key:
    """Raises CannotJudge if the file is of no use. `public` is an SSH key's public half, if it is known."""

    def __init__(self, path: str, public: str | None = None) -> None:
        self.path = path
        self._age = age = _pyrage()
        text = _text_of(path)
        lines = [line for line in map(str.strip, text.split("\n")) if line and not line.startswith("#")]
        self.public: str | None = None
        if any(line.startswith(f"{_AGE_KEY}PQ-") for line in lines):
            cause = (
                f"{path} is a post-quantum age key, which pyrage, the library that encrypts notes, can't use"
            )
            raise CannotJudge(cause, NEW_KEY)
        try:
            if lines and all(line.startswith(_AGE_KEY) for line in lines):
                self._identities = [age.x25519.Identity.from_str(line) for line in lines]
                self._recipients = [identity.to_public() for identity in self._identities]
            else:
                self._identities = [age.ssh.Identity.from_buffer("\n".join([*lines, ""]).encode())]
                self.public = public or self._public_half()
                self._recipients = [age.ssh.Recipient.from_str(self.public)]
        except age.IdentityError:
            cause = f"{path} is not an age identity, or an Ed25519 or RSA private key, with no passphrase"
            raise CannotJudge(cause, NEW_KEY) from None
        except age.RecipientError:
            raise self._wrong_half() from None

    def encrypt(self, data: bytes) -> bytes:
        sealed: bytes = self._age.encrypt(data, self._recipients)
        # What this key couldn't open again would be lost.
        if self.decrypt(sealed) != data:
            raise self._wrong_half()
        return sealed

    def decrypt(self, data: bytes) -> bytes | None:
        """None if it is for another key, or damaged."""
        try:
            opened: bytes = self._age.decrypt(data, self._identities)
        except self._age.DecryptError:
            return None
        return opened

    def _public_half(self) -> str:
        if not os.path.isfile(f"{self.path}.pub"):
            raise self._wrong_half()
        return " ".join(_text_of(f"{self.path}.pub").split()[:2])

    def _wrong_half(self) -> CannotJudge:
        mend = f"{shell.command('ssh-keygen', '-y', '-f', self.path)} > {shell.command(self.path + '.pub')}"
        return CannotJudge(f"{self.path}.pub is missing, or is not that key's public half", mend)


def _text_of(path: str) -> str:
    mend = "handover note init --encrypt --identity FILE  # with the place where the key is now"
    if not Path(path).is_file():
        raise CannotJudge(f"there is no key file at {path}", mend)
    try:
        return decode(disk.read_file(path))
    except OSError as error:
        raise CannotJudge(f"the key file {path} can't be read: {error.strerror}", mend) from None
    except Malformed:
        return ""


def _pyrage() -> Any:
    try:
        import pyrage  # type: ignore[import-untyped]
    except ImportError:
        from handover.install.source import reinstall_command

        mend = f"{reinstall_command('encrypt')}  # or pip install, if that installed handover"
        raise CannotJudge("the extra handover[encrypt] is not installed", mend) from None
    return pyrage
