"""A commit's text as bytes. Git takes it in `i18n.commitEncoding`, and we ask for it back in UTF-8."""

from __future__ import annotations

from handover.base.errors import CannotJudge

SETTING = "i18n.commitEncoding"


def decoded(data: bytes, encoding: str | None = None, errors: str = "replace") -> str:
    """Only what git has not stored yet has an `encoding`."""
    return data.decode(_known(encoding), errors)


def encoded(text: str, encoding: str | None = None, errors: str = "replace") -> bytes:
    return text.encode(_known(encoding), errors)


def _known(encoding: str | None) -> str:
    try:
        "a".encode(encoding or "utf-8")
    except LookupError:
        raise CannotJudge(
            f"Python doesn't know the encoding `{encoding}`", f"git config {SETTING} UTF-8"
        ) from None
    return encoding or "utf-8"
