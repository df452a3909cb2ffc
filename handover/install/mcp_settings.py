"""The MCP server in an agent's settings, beside everything else that is there."""

import re
from typing import Any

from handover.agents import every_agent
from handover.agents.shared.agent import Agent
from handover.base import json_edit, shell
from handover.base.errors import CannotJudge, Malformed
from handover.base.formatting import with_line_ends_of
from handover.base.text import decode
from handover.install.settings_files import Settings, SettingsFiles

_NAME = "handover"
# No path, since the file is shared.
COMMAND = ["handover", "mcp"]


def add_server(files: SettingsFiles, agent: Agent) -> str:
    """Returns what it did."""
    name = file_with_server(files, agent) or files.server_files(agent)[0]
    present = _servers(files, name, agent, lenient=agent.allows_comments).get(_NAME)
    if present is None:
        _require_hiding_nothing(files, name, agent)
        files.put(name, _edited(files, name, agent, agent.mcp_entry(COMMAND)), _backup_name(name))
        return f"added the MCP server to {name}"
    if not _is_ours(present, agent):
        return f"{name} has its own MCP server named {_NAME}, which was left as it is"
    if (fresh := present | agent.mcp_entry(COMMAND)) != present:
        files.put(name, _edited(files, name, agent, fresh))
        return f"updated the MCP server in {name}"
    return f"{name} has the MCP server"


def remove_server(files: SettingsFiles, agent: Agent) -> str | None:
    """Returns the file that had it."""
    if name := file_with_server(files, agent):

        def essence(settings: Settings) -> Settings:
            return {field: value for field, value in settings.items() if value or field != agent.mcp_table}

        files.take_out(name, _edited(files, name, agent, None), _backup_name(name), essence)
    return name


def file_with_server(files: SettingsFiles, agent: Agent) -> str | None:
    for name in files.server_files(agent):
        # A file that doesn't name the server need not even be readable.
        unchecked = (files.read(name) or b"").replace(b"'", b'"')
        is_named = all(f'"{word}"'.encode() in unchecked for word in COMMAND)
        if is_named and _is_ours(_servers(files, name, agent).get(_NAME), agent):
            return name
    return None


def _require_hiding_nothing(files: SettingsFiles, name: str, agent: Agent) -> None:
    """An agent may read only the first of its files that is there."""
    if files.read(name) is not None:
        return
    for other in every_agent().values():
        in_use, *unread = files.server_files(other) or [""]
        if name in unread and files.read(in_use) is not None:
            again = shell.command("handover", "install", "--agent", agent.name, "--mcp")
            moving = shell.at_top(shell.command("mv", in_use, name))
            mend = f"{shell.chained(moving, again)}  # or add --user, and move nothing"
            raise CannotJudge(f"making {name} would hide the servers in {in_use} from {other.name}", mend)


def _is_ours(entry: object, agent: Agent) -> bool:
    """By what it runs, since the user may have tuned the rest."""
    ours = agent.mcp_entry(COMMAND)
    return isinstance(entry, dict) and all(entry.get(name) == ours.get(name) for name in ("command", "args"))


def _backup_name(name: str) -> str:
    """By the file, which two agents may share."""
    return "before-mcp-" + re.sub(r"[/\\:]", "-", name)


def _servers(files: SettingsFiles, name: str, agent: Agent, *, lenient: bool = True) -> Settings:
    servers = files.parse(name, lenient=lenient).get(agent.mcp_table, {})
    if not isinstance(servers, dict):
        raise Malformed(1, f"expected `{agent.mcp_table}` to have servers by name", "correct it").in_file(
            name
        )
    return servers


def _edited(files: SettingsFiles, name: str, agent: Agent, entry: Settings | None) -> bytes:
    """With this entry for the server, or with none."""
    data = files.read(name)
    text, table = decode(data or b""), agent.mcp_table
    if name.endswith(".toml"):
        return with_line_ends_of(data, _edited_toml(text, table, entry))
    return with_line_ends_of(data, json_edit.rewritten(text, _with_entry(files.parse(name), table, entry)))


def _edited_toml(text: str, table: str, entry: Settings | None) -> str:
    """tomlkit files the comments above a table under the one before, and would move or lose them."""
    import tomlkit

    document: Any = tomlkit.parse(text)
    present = document.get(table, {}).get(_NAME)
    if entry is None:
        present.clear()
        rest, found = re.subn(rf"(?m)(^\r?\n)?^\[{table}\.{_NAME}\].*\n", "", tomlkit.dumps(document))
        if found:
            return rest
    elif present is not None:
        present.update({field: value for field, value in entry.items() if present.get(field) != value})
        return tomlkit.dumps(document)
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
