"""The MCP server in an agent's project settings, beside everything else that is there."""

import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from handover import disk, local_state
from handover.agents.shared.agent import Agent
from handover.base.errors import CannotJudge, Malformed
from handover.base.formatting import with_line_ends_of
from handover.base.text import decode
from handover.git.repository import Repository
from handover.install.settings_file import Settings, delete, parse_json, styled_like

_NAME = "handover"
# No path, since the file is shared.
_COMMAND = ["handover", "mcp"]


def add_server(repository: Repository, agent: Agent) -> str:
    """Returns what it did."""
    data = _read(repository, agent)
    servers = _parse(data, agent).get(agent.mcp_table, {})
    if _NAME in servers:
        if _is_ours(servers[_NAME], agent):
            return f"{agent.mcp_settings} has the MCP server"
        return f"{agent.mcp_settings} has its own MCP server named {_NAME}, which was left as it is"
    edited = _edited(data, agent, agent.mcp_entry(_COMMAND))
    with suppress(OSError):  # without it, `uninstall` loses only the file's layout
        local_state.keep(repository.git_dir, _backup_name(agent), None if data is None else data.decode())
    _write(repository, agent, edited)
    return f"added the MCP server to {agent.mcp_settings}"


def remove_server(repository: Repository, agent: Agent) -> bool:
    """Returns whether it was there."""
    # A file that doesn't name the server need not even be readable.
    unchecked = disk.read_if_there(str(Path(repository.top, agent.mcp_settings))) or b""
    if not all(f'"{word}"'.encode() in unchecked.replace(b"'", b'"') for word in _COMMAND):
        return False
    data = _read(repository, agent)
    if not _is_ours(_parse(data, agent).get(agent.mcp_table, {}).get(_NAME), agent):
        return False
    before = local_state.recall(repository.git_dir, _backup_name(agent))
    if isinstance(before, str) and _is_unedited(data, before.encode(), agent):
        _write(repository, agent, before.encode())
    elif (rest := _edited(data, agent, None)).strip() not in (b"", b"{}"):
        _write(repository, agent, rest)
    else:
        delete(repository.top, agent.mcp_settings)
    return True


def _is_unedited(data: bytes | None, before: bytes, agent: Agent) -> bool:
    """JSON has no comments to lose, so its layout doesn't count: a formatter may have changed that."""
    written = _edited(before, agent, agent.mcp_entry(_COMMAND))
    return written == data if _is_toml(agent) else _parse(written, agent) == _parse(data, agent)


def _is_ours(entry: object, agent: Agent) -> bool:
    """By what it runs, since the user may have tuned the rest."""
    ours = agent.mcp_entry(_COMMAND)
    return isinstance(entry, dict) and all(entry.get(name) == ours.get(name) for name in ("command", "args"))


def _backup_name(agent: Agent) -> str:
    """By the file, which two agents may share."""
    return f"before-mcp-{agent.mcp_settings.replace('/', '-')}"


def _is_toml(agent: Agent) -> bool:
    return agent.mcp_settings.endswith(".toml")


def _read(repository: Repository, agent: Agent) -> bytes | None:
    return disk.read_if_there(disk.inside(repository.top, agent.mcp_settings))


def _write(repository: Repository, agent: Agent, data: bytes) -> None:
    disk.write_file(disk.inside(repository.top, agent.mcp_settings), data, scratch=repository.git_dir)


def _parse(data: bytes | None, agent: Agent) -> Settings:
    try:
        settings = tomllib.loads(decode(data or b"")) if _is_toml(agent) else parse_json(data or b"")
        if not isinstance(settings, dict) or not isinstance(settings.get(agent.mcp_table, {}), dict):
            raise Malformed(
                1, f"expected settings whose `{agent.mcp_table}` has servers by name", "correct it"
            )
    except tomllib.TOMLDecodeError as error:
        raise CannotJudge(f"{agent.mcp_settings}: not valid TOML: {error}", "correct it") from None
    except Malformed as fault:
        raise fault.in_file(agent.mcp_settings) from None
    return settings


def _edited(data: bytes | None, agent: Agent, entry: Settings | None) -> bytes:
    """With this entry for the server, or with none."""
    if not _is_toml(agent):
        return styled_like(_with_entry(_parse(data, agent), agent.mcp_table, entry), data)
    return with_line_ends_of(data, _edited_toml(decode(data or b""), agent.mcp_table, entry))


def _edited_toml(text: str, table: str, entry: Settings | None) -> str:
    """tomlkit files the comments above a table under the one before, and would move or lose them."""
    import tomlkit

    document: Any = tomlkit.parse(text)
    if entry is None:
        document[table][_NAME].clear()
        rest, found = re.subn(rf"(?m)(^\r?\n)?^\[{table}\.{_NAME}\].*\n", "", tomlkit.dumps(document))
        if found:
            return rest
    elif not isinstance(document.get(table), tomlkit.items.InlineTable):
        before = text and text.removesuffix("\n") + "\n\n"
        return before + tomlkit.dumps({table: {_NAME: entry}})
    return tomlkit.dumps(_with_entry(document, table, entry))


def _with_entry(settings: Settings, table: str, entry: Settings | None) -> Settings:
    if entry is None:
        del settings[table][_NAME]
        if not settings[table]:
            del settings[table]
    elif table in settings:
        settings[table][_NAME] = entry
    else:
        settings[table] = {_NAME: entry}
    return settings
