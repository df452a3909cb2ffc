"""Whether each gate would really fire. Nothing here changes the repository."""

import os
import re
from pathlib import Path

from handover.base import shell
from handover.base.config import CONFIG_FILE
from handover.base.errors import CannotJudge
from handover.forges import every_forge
from handover.forges.shared.forge import Forge
from handover.git import ignoring, recording
from handover.git.hooks import (
    hooks_folder,
    try_hook,
    unset_hooks_path,
)
from handover.git.repository import Repository
from handover.install import ci_jobs, framework
from handover.install.agent_doctor import examine_agents
from handover.install.gate import Gate, called_by_name
from handover.install.hook_script import (
    CLIENT_HOOKS,
    SERVER_HOOKS,
    content_of,
    install_command,
    is_frameworks,
    our_hook,
    our_hooks,
    place_for,
)
from handover.install.hooks import mend_command
from handover.install.managers import Manager, calls_the_tool, find_manager
from handover.install.versions import as_older, version_in
from handover.snapshot.project import private_project
from handover.snapshot.reader import Reader


def examine(reader: Reader) -> list[Gate]:
    repository = reader.repository
    if not repository.has_work_tree:
        return examine_hooks(repository, SERVER_HOOKS)
    if reader.project.is_private:
        return [_configuration(reader), *examine_agents(reader.project)]
    configuration, jobs = _configuration(reader), _ci_jobs(Path(repository.top))
    return [
        configuration,
        *examine_hooks(repository, (*CLIENT_HOOKS, *_server_hooks_beside(repository))),
        *jobs,
        *_jujutsu(Path(repository.top), jobs),
        *(_ignored_notes(reader) if configuration.fires else []),
        *_unused_records(repository),
        *examine_agents(reader.project),
    ]


def examine_hooks(repository: Repository, names: tuple[str, ...]) -> list[Gate]:
    if manager := find_manager(repository):
        return [_managed(manager, name) for name in names]
    folder = hooks_folder(repository)
    return [_hook(repository, folder, name) for name in names]


def _server_hooks_beside(repository: Repository) -> list[str]:
    """A server's bare repository may have a worktree too."""
    ours = our_hooks(Path(repository.common_dir, "hooks"))
    return [hook.name for hook in ours if hook.name in SERVER_HOOKS]


def _unused_records(repository: Repository) -> list[Gate]:
    """Nothing is wrong, so it passes."""
    if not (project := private_project(repository)):
        return []
    detail = f"{CONFIG_FILE} is in use here, and your private handovers in {project.records.top} are not"
    return [Gate("private-project", f"{detail}. To bring their open threads in: handover init --share")]


def _ignored_notes(reader: Reader) -> list[Gate]:
    if not (memory := reader.config.memory):
        return []
    repository, folder = reader.repository, memory["directory"]
    # By a note that is yet to be written, since the tracked ones are safe.
    if not (rule := ignoring.rule_against(repository, f"{folder}/a-new-note.md")):
        return []
    cause = f"git ignores new notes in {folder}, by {rule.file}:{rule.line}, so none can be written"
    return [Gate("notes", cause, ignoring.how_to_unignore(repository, folder, rule))]


def _jujutsu(top: Path, jobs: list[Gate]) -> list[Gate]:
    if not (top / ".jj").is_dir():
        return []
    if any(job.fires for job in jobs):
        return [Gate("jj", "it runs no git hooks, so only the CI job judges what it commits and pushes")]
    in_use = (name for name, forge in every_forge().items() if any(_job_files(top, forge)))
    cause = "it runs no git hooks, and no CI job judges what it commits and pushes"
    return [Gate("jj", cause, f"handover init --ci {next(in_use, 'github')}")]


def _configuration(reader: Reader) -> Gate:
    name = "configuration"
    try:
        if reader.config_on_disk() is None:
            return Gate(name, f"there is no {CONFIG_FILE}, so the hooks pass in silence", "handover init")
        if reader.config_at("") is None:
            cause = f"{CONFIG_FILE} is not staged or committed, so the hooks pass in silence"
            git = recording.words_to_paste(reader.repository)
            return Gate(name, cause, shell.command(*git, "add", shell.from_top(CONFIG_FILE)))
        default = reader.default_branch
        if default.is_renamed:
            return Gate(name, default.about_the_rename, "handover init")
    except CannotJudge as error:
        return Gate(name, error.message, error.mend)
    path = reader.repository.shown(CONFIG_FILE)
    return Gate(name, f"{path}, so the project is private" if reader.project.is_private else path)


def _managed(manager: Manager, name: str) -> Gate:
    if not manager.calls(name):
        return Gate(name, f"{manager.name} owns the hooks, and doesn't call it", manager.lines_to_add([name]))
    return called_by_name(name, f"through {manager.name}")


def _hook(repository: Repository, folder: Path, name: str) -> Gate:
    if not folder.is_dir() and folder.exists():
        return Gate(
            name,
            f"core.hooksPath is {folder}, which turns hooks off",
            shell.chained(shell.command(*unset_hooks_path(repository)), install_command(name)),
        )
    first, place, install = folder / name, place_for(folder, name), mend_command(repository, name)
    for path in (first, place):
        if path.exists() and not os.access(path, os.X_OK):
            return Gate(
                name, f"{path} is not executable", shell.chained(shell.command("chmod", "+x", path), install)
            )
    if (ours := our_hook(place.resolve())) and ours.name == name:
        # This runs it as far as the tool's help, and so runs none of the user's own hooks.
        output, complaint = try_hook(repository, place, {"HANDOVER_PROBE": "1"})
        if complaint or "Usage: handover-hook" not in output:
            cause = f"{place} doesn't reach handover-hook: {complaint or 'it printed no help'}"
        elif older := as_older(version_in(output)):
            cause = f"{place} runs {older}"
        else:
            return Gate(name, str(place))
        # A portable hook needs only the clone's note of where the tool is.
        is_whole = ours.is_portable and ours.script() == content_of(place)
        return Gate(name, cause, install_command(name) if is_whole else install)
    if framework.runs(repository, folder, name):
        return framework.examine_hook(repository, name)
    if is_frameworks(first) and name == "pre-push":
        return Gate(name, f"{first} forwards only part of a push, so some commits go unchecked", install)
    is_in_slot = place.parent != folder
    for caller in sorted(place.parent.iterdir()) if is_in_slot else [first]:
        if os.access(caller, os.X_OK) and calls_the_tool(content_of(caller), name):
            return called_by_name(name, f"called by {caller}")
    if is_in_slot:
        return Gate(name, f"there is no {place}, and the forge may rewrite {first} at any time", install)
    return Gate(name, f"{first} doesn't call it" if first.exists() else f"there is no {first}", install)


def _job_files(top: Path, forge: Forge) -> list[Path]:
    return [path for pattern in forge.job_patterns or [forge.job_file] for path in sorted(top.glob(pattern))]


def _ci_jobs(top: Path) -> list[Gate]:
    gates = []
    for forge in every_forge().values():
        for path in _job_files(top, forge):
            text, name = content_of(path).decode(errors="replace"), path.relative_to(top).as_posix()
            if not re.search(r"handover\"? check --ci|uses: *\S+/handover@", text):
                continue
            if missing := forge.still_to_do(top, name):
                gates.append(Gate("ci", f"no pipeline includes {name}", missing))
            elif not re.search(forge.whole_history, text):
                gates.append(Gate("ci", f"{name} makes a shallow clone", forge.how_to_fetch_history))
            elif outdated := ci_jobs.outdated(str(top), forge, name, text):
                gates.append(Gate("ci", *outdated))
            else:
                gates.append(Gate("ci", name))
    return gates
