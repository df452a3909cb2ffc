"""opencode's sessions. It may have several databases, and each may have the tables of both versions."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from handover.agents.shared.records import Record, records_at, text_at
from handover.base.errors import CannotJudge
from handover.system import disk

_TIME = "strftime('%Y-%m-%dT%H:%M:%fZ', {} / 1000.0, 'unixepoch')"


class _Database:
    def __init__(self, path: Path, stack: ExitStack) -> None:
        self._path = path
        with self._explained():
            connection = sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)
        self._connection = stack.enter_context(closing(connection))
        self.query("BEGIN")  # so that all queries see one state, while opencode writes
        self.tables = {name for (name,) in self.query("SELECT name FROM sqlite_master")}

    def query(self, query: str, *values: str) -> list[Any]:
        with self._explained():
            return self._connection.execute(query, values).fetchall()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise CannotJudge(f"{self._path} can't be read: {error}", "check opencode's version") from None


class _Version1:
    sessions = "session"
    # The tables that change as a session goes on. The first is always there.
    contents: tuple[str, ...] = ("part",)

    def __init__(self, database: _Database) -> None:
        self.query, self.tables = database.query, database.tables

    def last_change(self, session: str) -> int:
        """In milliseconds, or 0 if nothing of it is here."""
        query = "SELECT ifnull(max(time_updated), 0) FROM {} WHERE session_id = ?"
        tables = self.tables.intersection(self.contents)
        return max(int(self.query(query.format(table), session)[0][0]) for table in tables)

    def parts(self, session: str) -> Iterator[tuple[str, str, Record]]:
        """Each with its time and its role."""
        query = f"""
            SELECT {_TIME.format("part.time_created")}, json_extract(message.data, '$.role'), part.data
            FROM part JOIN message ON message.id = part.message_id
            WHERE part.session_id = ? ORDER BY message.time_created, message.id, part.id
        """
        for time, role, data in self.query(query, session):
            part = json.loads(data)
            is_streaming = role == "assistant" and part.get("time", {}).keys() == {"start"}
            if not (is_streaming or part.get("type") in ("step-start", "step-finish")):
                yield time, role, part


class _Version2(_Version1):
    sessions = "session_v2"
    contents = ("session_message", "session_part")

    def parts(self, session: str) -> Iterator[tuple[str, str, Record]]:
        query = f"""
            SELECT id, {_TIME.format("time_created")}, type, data FROM session_message
            WHERE session_id = ? AND type != 'idle' AND type NOT LIKE '%-switched' ORDER BY seq
        """
        for name, time, kind, data in self.query(query, session):
            message = json.loads(data)
            if kind == "assistant":
                parts = records_at(message, "content") or self._unfinished_reply(name)
                # A text is empty until all of it has come.
                yield from ((time, kind, part) for part in parts if part.get("text") != "")
            elif message.get("status") != "running":
                yield time, kind, {"type": "text" if "text" in message else kind, **message}

    def _unfinished_reply(self, message: str) -> list[Record]:
        """Its parts move into the message when it ends."""
        if "session_part" not in self.tables:
            return []
        query = "SELECT data FROM session_part WHERE message_id = ? ORDER BY ordinal"
        return [json.loads(data) for (data,) in self.query(query, message)]


class Sessions:
    def __init__(self, databases: list[_Database]) -> None:
        self._stores = [
            version(database)
            for version in (_Version1, _Version2)
            for database in databases
            if {version.sessions, version.contents[0]} <= database.tables
        ]

    def _where(self, condition: str, *values: str) -> list[tuple[_Version1, str, str | None, str]]:
        """The newest first. Of a session that opencode 2 has only copied, the original is first."""
        query = f"SELECT time_updated, id, parent_id, directory FROM {{}} WHERE {condition}"
        rows = [(one, row) for one in self._stores for row in one.query(query.format(one.sessions), *values)]
        rows.sort(key=lambda found: -found[1][0])
        return [(store, session, parent, folder) for store, (_, session, parent, folder) in rows]

    def folders(self) -> dict[str, str]:
        """Where each ran, the newest first. Subagents are left out."""
        folders: dict[str, str] = {}
        for _, session, _, folder in self._where("parent_id IS NULL"):
            folders.setdefault(session, folder)
        return folders

    def root_of(self, session: str) -> str:
        parents = (parent for _, _, parent, _ in self._where("id = ?", session))
        return self.root_of(parent) if (parent := next(parents, None)) else session

    def export(self, session: str, path: Path, subagents: Path) -> None:
        """The file bears the time of the session's last change, which tells whether it is up to date."""
        for store, *_ in self._where("id = ?", session):
            if changed := store.last_change(session) * 10**6:
                if not path.exists() or path.stat().st_mtime_ns != changed:
                    disk.write_file(str(path), b"".join(_lines(store, session)), mode=0o600)
                    os.utime(path, ns=(changed, changed))
                break
        else:
            if self._stores:  # deleted in opencode, so no copy may stay in its folder
                for copy in (path, *path.with_suffix("").glob("*.jsonl")):
                    copy.unlink(missing_ok=True)
        for child in {child for _, child, _, _ in self._where("parent_id = ?", session)}:
            self.export(child, subagents / f"{child}.jsonl", subagents)


def _lines(store: _Version1, session: str) -> Iterator[bytes]:
    """One for each part. Those that are still changing are left out, so that the file only grows."""
    for time, role, part in store.parts(session):
        if text_at(part, "state", "status") not in ("pending", "streaming", "running"):
            record = {"sessionID": session, "timestamp": time, "role": role, "part": part}
            yield json.dumps(record, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


@contextmanager
def sessions_in(home: Path) -> Iterator[Sessions]:
    """A build for another channel than the release has a database of its own."""
    paths = {home / os.environ.get("OPENCODE_DB", ""), home / "opencode.db", *home.glob("opencode-*.db")}
    with ExitStack() as stack:
        yield Sessions([_Database(path, stack) for path in sorted(paths) if path.is_file()])
