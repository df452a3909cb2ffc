"""The hooks in an agent's settings, beside everything else that is there."""

import re
from functools import partial
from typing import Any

from handover.agents.shared.agent import FILE_TOUCHED, HOOKS, TURN_START, Agent, PlacedHook
from handover.base import json_edit, shell
from handover.base.errors import CannotJudge, Malformed
from handover.base.formatting import with_line_ends_of
from handover.base.text import decode
from handover.install.settings_files import Settings, SettingsFiles
from handover.system import disk

_OURS = re.compile(rf"(?:\S*/)?handover-hook ({'|'.join([*HOOKS, TURN_START, FILE_TOUCHED])})\b")
# What a user may change in our entry, without keeping it from running.
_TUNABLE = ("timeout", "timeoutSec", "statusMessage", "additionalContextLimit", "loop_limit")


def add_hooks(files: SettingsFiles, agent: Agent) -> bool:
    """Returns whether the file changes."""
    name = files.hooks_file(agent)
    if agent.plugin:
        return _add_plugin(files, agent, agent.plugin)
    settings, before = _read(files, agent), _read(files, agent)
    present = _present(agent, settings)
    settings.update(agent.required_settings)
    for hook, (event, _) in agent.events_by_hook.items():
        if not _is_as_written(files, agent, settings, hook):
            entries = settings.setdefault("hooks", {}).get(event, [])
            others = [kept for entry in entries if (kept := _without_ours(entry))]
            settings["hooks"][event] = [*others, _entry_for(files, agent, hook)]
    if settings != before:
        files.put(name, _as_bytes(files, name, settings), None if present else f"before-{agent.name}")
    return settings != before


def remove_hooks(files: SettingsFiles, agent: Agent) -> bool:
    """Returns whether there were any."""
    name = files.hooks_file(agent)
    if not is_set_up(files, agent):
        return False
    if agent.plugin:
        files.put(name, None)
        return True
    settings = _read(files, agent, lenient=True)
    for event, entries in list(settings.get("hooks", {}).items()):
        if isinstance(entries, list) and any(map(_mentions_us, entries)):
            settings["hooks"][event] = [kept for entry in entries if (kept := _without_ours(entry))]
            if not settings["hooks"][event]:
                del settings["hooks"][event]
    rest = _as_bytes(files, name, {field: v for field, v in settings.items() if v or field != "hooks"})
    files.take_out(name, rest, f"before-{agent.name}", partial(_essence, agent))
    return True


def is_set_up(files: SettingsFiles, agent: Agent) -> bool:
    return b"handover-hook " in (files.read(files.hooks_file(agent)) or b"")


def obstacle(files: SettingsFiles, agent: Agent) -> tuple[str, str] | None:
    """Why its hooks won't all fire, and the mend."""
    name = files.hooks_file(agent)
    install = shell.command("handover", "install", "--agent", agent.name, *files.flag)
    if agent.plugin:
        is_current = _holds(files, agent, agent.plugin)
        return None if is_current else (f"{name} is not the plugin that this version writes", install)
    settings = _read(files, agent)
    if absent := [hook for hook in agent.events_by_hook if hook not in _present(agent, settings)]:
        return f"{name} lacks {', '.join(absent)}", install
    if absent := [field for field, value in agent.required_settings if settings.get(field) != value]:
        return f"{name} lacks `{absent[0]}`", install
    if changed := [hook for hook in agent.events_by_hook if not _is_as_written(files, agent, settings, hook)]:
        return f"the entry for {changed[0]} in {name} has been changed, so it may not run", install
    return None


def placed_hooks(files: SettingsFiles, agent: Agent) -> list[PlacedHook]:
    settings = {} if agent.plugin else _read(files, agent)
    return [
        PlacedHook(event, group, position, entry.get("matcher"), handler)
        for event, _ in agent.events_by_hook.values()
        for group, entry in enumerate(settings.get("hooks", {}).get(event, ()))
        for position, handler in enumerate(_handlers(entry))
        if _hook_run_by(handler)
    ]


def users_own_will_run(agent: Agent, hook: str) -> bool:
    files = SettingsFiles(None)
    if not is_set_up(files, agent):
        return False
    try:
        is_there = agent.plugin or hook in _present(agent, _read(files, agent))
        return bool(is_there) and not agent.distrust([], placed_hooks(files, agent))
    except CannotJudge:
        return False


def _entry_for(files: SettingsFiles, agent: Agent, hook: str) -> Settings:
    # No path, since the file is shared. The exit, since an agent may read "not found" as a refusal.
    command = " ".join(["handover-hook", hook, "--agent", agent.name, *files.flag])
    return agent.settings_entry({"command": f"{command}; exit 0", **agent.events_by_hook[hook][1]})


def _is_as_written(files: SettingsFiles, agent: Agent, settings: Settings, hook: str) -> bool:
    """Its handler may share an entry with the user's own, and be called by a path."""

    def essence(handler: Settings) -> Settings:
        command = handler["command"][handler["command"].index("handover-hook ") :].replace(" --user", "")
        return {name: value for name, value in handler.items() if name not in _TUNABLE} | {"command": command}

    [wanted] = _handlers(_entry_for(files, agent, hook))
    return any(
        essence(handler) == essence(wanted)
        and (hook == FILE_TOUCHED or entry.get("matcher") in (None, "", "*"))
        for entry in settings.get("hooks", {}).get(agent.events_by_hook[hook][0], ())
        for handler in _handlers(entry)
        if _hook_run_by(handler) == hook
    )


def _add_plugin(files: SettingsFiles, agent: Agent, plugin: str) -> bool:
    name = files.hooks_file(agent)
    if _holds(files, agent, plugin):
        return False
    if files.read(name) is not None and not is_set_up(files, agent):
        raise CannotJudge(f"{name} is another plugin", "give it another name, and run this again")
    files.put(name, disk.read_file(plugin))
    return True


def _holds(files: SettingsFiles, agent: Agent, plugin: str) -> bool:
    """Line by line, since git may have changed the line endings."""
    return (files.read(files.hooks_file(agent)) or b"").splitlines() == disk.read_file(plugin).splitlines()


def _read(files: SettingsFiles, agent: Agent, *, lenient: bool = False) -> Settings:
    name = files.hooks_file(agent)
    settings = files.parse(name, lenient=lenient or agent.allows_comments)
    hooks = settings.get("hooks", {})
    events = (event for event, _ in agent.events_by_hook.values())
    if not isinstance(hooks, dict) or not all(isinstance(hooks.get(event, []), list) for event in events):
        raise Malformed(1, "expected `hooks` to have a list for each event", "correct it").in_file(name)
    return settings


def _as_bytes(files: SettingsFiles, name: str, settings: Settings) -> bytes:
    data = files.read(name)
    return with_line_ends_of(data, json_edit.rewritten(decode(data or b""), settings))


def _essence(agent: Agent, settings: Settings) -> Settings:
    hooks = {event: entries for event, entries in settings.get("hooks", {}).items() if entries}
    return {
        name: value
        for name, value in (settings | {"hooks": hooks}).items()
        if (name, value) not in (("hooks", {}), *agent.required_settings)
    }


def _handlers(entry: Any) -> list[Any]:
    return entry["hooks"] if isinstance(entry, dict) and isinstance(entry.get("hooks"), list) else [entry]


def _hook_run_by(handler: Any) -> str | None:
    found = _OURS.match(str(handler.get("command"))) if isinstance(handler, dict) else None
    return found[1] if found else None


def _mentions_us(entry: Any) -> bool:
    return any(map(_hook_run_by, _handlers(entry)))


def _without_ours(entry: Any) -> Any:
    others = [handler for handler in _handlers(entry) if not _hook_run_by(handler)]
    return entry if not _mentions_us(entry) else entry | {"hooks": others} if others else None


def _present(agent: Agent, settings: Settings) -> set[str]:
    return {
        hook
        for hook, (event, _) in agent.events_by_hook.items()
        for entry in settings.get("hooks", {}).get(event, ())
        if hook in map(_hook_run_by, _handlers(entry))
    }
