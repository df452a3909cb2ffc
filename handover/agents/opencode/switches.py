"""The variables and settings that make opencode skip the plugin."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from handover.agents.shared.records import Record, as_record, records_at, text_at
from handover.base import json_edit

_NO_PROJECT = "OPENCODE_DISABLE_PROJECT_CONFIG"
_SYSTEM_FOLDER = {
    "darwin": "/Library/Application Support/opencode",
    "win32": os.path.join(os.environ.get("PROGRAMDATA", "C:/ProgramData"), "opencode"),
}.get(sys.platform, "/etc/opencode")

# Where they are from, and the settings.
_Config = tuple[str, Record]


def in_version_1(*, is_users: bool) -> Iterator[tuple[str, str]]:
    """Each cause, with its mend."""
    if os.environ.get("OPENCODE_PURE", "") not in ("", "0", "false", "no", "n", "off"):
        yield "OPENCODE_PURE is set, so opencode 1 loads no plugins", "unset OPENCODE_PURE"
    if not is_users and _is_on(os.environ.get(_NO_PROJECT, "")):
        yield f"{_NO_PROJECT} is set, so opencode skips the project's plugins", f"unset {_NO_PROJECT}"


def in_version_2(
    plugin: Path, user_folder: Path, start: Path, *, is_users: bool
) -> Iterator[tuple[str, str]]:
    """Each cause with its mend, for a session in the folder `start`."""
    service = _service_variables(Path(os.environ.get("OPENCODE_CONFIG_DIR") or user_folder))
    env = {**os.environ, **service}

    def unset(variable: str) -> str:
        return f"opencode service unset env {variable}" if variable in service else f"unset {variable}"

    switch = "OPENCODE_CONFIG_PROJECT_DISABLE" if "OPENCODE_CONFIG_PROJECT_DISABLE" in env else _NO_PROJECT
    skips_project = _is_on(env.get(switch, ""))
    if skips_project and not is_users:
        yield f"{switch} is set, so opencode 2 skips the project's plugins", unset(switch)
    moved = Path(env.get("OPENCODE_CONFIG_DIR") or user_folder)
    if is_users and moved.resolve() != user_folder.resolve():
        yield (
            f"OPENCODE_CONFIG_DIR is set, so opencode 2 doesn't look in {user_folder}",
            f"{unset('OPENCODE_CONFIG_DIR')}, or move {plugin} to {moved / 'plugins'}",
        )
    with suppress(OSError):
        if b"export default" not in plugin.read_bytes():
            again = "handover install --agent opencode" + (" --user" if is_users else "")
            yield f"opencode 2 refuses {plugin}, which an earlier version wrote", again
    system = list(_in_folders([Path(_SYSTEM_FOLDER)]))
    others = list(_configs(env, moved, [] if skips_project else [*reversed(start.parents), start]))
    yield from _denial(plugin, [*reversed(system), *others])
    yield from _removal("handover.user" if is_users else "handover", [*others, *system])


def _is_on(value: str) -> bool:
    return value.lower() in ("1", "true")


def _service_variables(user_folder: Path) -> dict[str, str]:
    """Sessions run in a background service, which has variables of its own."""
    for _, config in _in_file(user_folder / "service.json"):
        if isinstance(env := config.get("env"), dict):
            return {name: str(value) for name, value in env.items()}
    return {}


def _configs(env: dict[str, str], user_folder: Path, project_folders: list[Path]) -> Iterator[_Config]:
    """In the order in which opencode 2 reads them."""
    yield from _in_folders([user_folder])
    if named := env.get("OPENCODE_CONFIG"):
        yield from _in_file(Path(named))
    yield from _in_folders([*project_folders, *(folder / ".opencode" for folder in project_folders)])
    yield "OPENCODE_CONFIG_CONTENT", _parsed(env.get("OPENCODE_CONFIG_CONTENT", ""))


def _in_folders(folders: list[Path]) -> Iterator[_Config]:
    for folder in folders:
        for name in ("opencode.json", "opencode.jsonc"):
            yield from _in_file(folder / name)


def _in_file(path: Path) -> Iterator[_Config]:
    with suppress(OSError):
        yield str(path), _parsed(path.read_text("utf-8-sig", "replace"))


def _parsed(text: str) -> Record:
    return as_record(json_edit.as_plain(text).encode(errors="replace"))


def _denial(plugin: Path, configs: list[_Config]) -> Iterator[tuple[str, str]]:
    """The first file that has a policy for this path decides, and in it the last such policy."""
    for source, config in configs:
        policies = [*records_at(config, "experimental", "policies"), *records_at(config, "policies")]
        for policy in reversed(policies):
            action, pattern = text_at(policy, "action"), text_at(policy, "resource")
            if action == "integration.use" and pattern.startswith("plugin:"):
                action, pattern = "plugin.use", pattern.removeprefix("plugin:")
            pattern = re.escape(pattern.replace("\\", "/")).replace(r"\*", ".*").replace(r"\?", ".")
            if action == "plugin.use" and re.fullmatch(pattern, plugin.as_posix()):
                if policy.get("effect") == "deny":
                    allow = '{"action": "plugin.use", "resource": "*/handover.js", "effect": "allow"}'
                    yield (
                        f"a policy in {source} keeps opencode 2 from loading the plugin",
                        f"add {allow} at the end of `policies` there",
                    )
                return


def _removal(name: str, configs: list[_Config]) -> Iterator[tuple[str, str]]:
    """The last entry that matches the plugin's id decides."""
    patterns = ("*", name, "handover.*") if "." in name else ("*", name)
    for source, config in reversed(configs):
        lists = (config.get(key) for key in ("plugin", "plugins"))
        for entry in reversed([entry for one in lists if isinstance(one, list) for entry in one]):
            if isinstance(entry, str) and entry.startswith("-") and entry[1:] in patterns:
                yield f'"{entry}" in {source} turns the plugin off in opencode 2', f'add "{name}" after it'
            if (text_at(entry, "package") or str(entry).removeprefix("-")) in patterns:
                return
