"""The hooks in an agent's project settings, beside everything else that is there."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from handover import disk, local_state
from handover.agents.shared.agent import HOOKS, Agent, PlacedHook
from handover.base import shell
from handover.base.errors import CannotJudge, Malformed
from handover.git.repository import Repository
from handover.install.settings_file import Settings, delete, parse_json, styled_like

_OURS = re.compile(rf"(?:\S*/)?handover-hook ({'|'.join(HOOKS)})\b")


def add_hooks(repository: Repository, agent: Agent) -> bool:
    """Returns whether the file changed."""
    if agent.plugin:
        return _add_plugin(repository, agent, agent.plugin)
    data, settings = _read(repository, agent)
    absent = [hook for hook in HOOKS if hook not in _present(agent, settings)]
    if not absent:
        return False
    if len(absent) == len(HOOKS):
        with suppress(OSError):  # without it, `uninstall` loses only the file's layout
            local_state.keep(
                repository.git_dir, f"before-{agent.name}", [None if data is None else data.decode()]
            )
    for name, value in agent.required_settings:
        settings.setdefault(name, value)
    for hook, (event, options) in zip(HOOKS, agent.events, strict=True):
        if hook in absent:
            # No path, since the file is shared. The exit, since an agent may read "not found" as a refusal.
            handler = {"command": f"handover-hook {hook} --agent {agent.name} || exit 0", **options}
            settings.setdefault("hooks", {}).setdefault(event, []).append(agent.settings_entry(handler))
    _write(repository, agent, styled_like(settings, data))
    return True


def remove_hooks(repository: Repository, agent: Agent) -> bool:
    """Returns whether there were any."""
    if not is_set_up(repository, agent):
        return False
    if agent.plugin:
        delete(repository.top, agent.settings)
        return True
    data, settings = _read(repository, agent)
    for event, entries in list(settings.get("hooks", {}).items()):
        if isinstance(entries, list) and any(map(_mentions_us, entries)):
            settings["hooks"][event] = [kept for entry in entries if (kept := _without_ours(entry))]
            if not settings["hooks"][event]:
                del settings["hooks"][event]
    before = _backup(repository, agent)
    if before is not None and _essence(_parse(before, agent), agent) == _essence(settings, agent):
        _write(repository, agent, before)
    elif _essence(settings, agent):
        _write(repository, agent, styled_like({k: v for k, v in settings.items() if v or k != "hooks"}, data))
    else:
        delete(repository.top, agent.settings)
    return True


def is_set_up(repository: Repository, agent: Agent) -> bool:
    return b"handover-hook " in (disk.read_if_there(str(Path(repository.top, agent.settings))) or b"")


def obstacle(repository: Repository, agent: Agent) -> tuple[str, str] | None:
    """Why its hooks won't all fire, and the mend."""
    install = shell.command("handover", "install", "--agent", agent.name)
    if agent.plugin:
        is_current = _holds(repository, agent, agent.plugin)
        return (
            None if is_current else (f"{agent.settings} is not the plugin that this version writes", install)
        )
    _, settings = _read(repository, agent)
    if absent := [hook for hook in HOOKS if hook not in _present(agent, settings)]:
        return f"{agent.settings} lacks {', '.join(absent)}", install
    if switch := agent.switch_that_stops_hooks(settings):
        return f"{agent.settings} turns all hooks off", f"remove `{switch}` from it"
    return None


def placed_hooks(repository: Repository, agent: Agent) -> list[PlacedHook]:
    settings = {} if agent.plugin else _read(repository, agent)[1]
    return [
        PlacedHook(event, group, position, entry.get("matcher"), handler)
        for event, _ in agent.events
        for group, entry in enumerate(settings.get("hooks", {}).get(event, ()))
        for position, handler in enumerate(_handlers(entry))
        if _hook_run_by(handler)
    ]


def _add_plugin(repository: Repository, agent: Agent, plugin: str) -> bool:
    if _holds(repository, agent, plugin):
        return False
    if Path(repository.top, agent.settings).exists() and not is_set_up(repository, agent):
        raise CannotJudge(f"{agent.settings} is another plugin", "give it another name, and run this again")
    _write(repository, agent, disk.read_file(plugin))
    return True


def _holds(repository: Repository, agent: Agent, plugin: str) -> bool:
    """Line by line, since git may have changed the line endings."""
    data = disk.read_if_there(disk.inside(repository.top, agent.settings)) or b""
    return data.splitlines() == disk.read_file(plugin).splitlines()


def _backup(repository: Repository, agent: Agent) -> bytes | None:
    """The file as it was before the hooks were added. The first release kept it as bytes."""
    match local_state.recall(repository.git_dir, f"before-{agent.name}"):
        case [str(text)]:
            return text.encode()
        case [bytes(data)]:
            return data
    return None


def _read(repository: Repository, agent: Agent) -> tuple[bytes | None, Settings]:
    data = disk.read_if_there(disk.inside(repository.top, agent.settings))
    return data, _parse(data or b"", agent)


def _parse(data: bytes, agent: Agent) -> Settings:
    try:
        settings = parse_json(data)
        hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
        if not isinstance(hooks, dict) or not all(
            isinstance(hooks.get(event, []), list) for event, _ in agent.events
        ):
            raise Malformed(1, "expected an object whose `hooks` has a list for each event", "correct it")
    except Malformed as fault:
        raise fault.in_file(agent.settings) from None
    return dict(settings)


def _write(repository: Repository, agent: Agent, data: bytes) -> None:
    disk.write_file(disk.inside(repository.top, agent.settings), data, scratch=repository.git_dir)


def _essence(settings: Settings, agent: Agent) -> Settings:
    """Without what adding hooks may have added around them."""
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
        for hook, (event, _) in zip(HOOKS, agent.events, strict=True)
        for entry in settings.get("hooks", {}).get(event, ())
        if hook in map(_hook_run_by, _handlers(entry))
    }
