import os
import re
import shutil

import pytest
from harness import message


def hook_bytes(folder):
    return (
        {p.name: (p.read_bytes(), p.lstat().st_mode) for p in folder.iterdir()} if folder.exists() else None
    )


def own_hook(repo, path, body):
    repo.write(path, f"#!/bin/sh\n{body}\n").chmod(0o750)


def test_init_commits_nothing_and_is_safe_to_repeat(plain):
    plain.commit("Old history").ok()
    plain.handover("init").ok()
    before = (plain.read(".handover.yaml"), hook_bytes(plain.path / ".git/hooks"))

    result = plain.handover("init").ok()

    assert (plain.read(".handover.yaml"), hook_bytes(plain.path / ".git/hooks")) == before
    assert f"since: {plain.head}" in before[0]
    plain.paste(result.stdout.splitlines()[-1])
    assert plain.json("check", "HEAD")["commits_checked"] == 1


def test_init_restores_the_configuration_that_history_holds(repo):
    repo.configure("lanes: [work]\n")
    repo.git("rm", "-q", ".handover.yaml")
    repo.commit(verify=False)
    assert repo.commit("No gate now").ok().output == ""

    repo.handover("init").ok()

    assert repo.read(".handover.yaml") == "lanes: [work]\n"


@pytest.mark.parametrize("folder", [".git/hooks", "my hooks"])
def test_an_existing_hook_still_runs_and_comes_back_byte_for_byte(plain, folder):
    plain.git("config", "core.hooksPath", folder)
    own_hook(plain, f"{folder}/commit-msg", 'echo "ran $(basename "$0")"; ! grep -q forbidden "$1"')
    own_hook(plain, "tools/lint", "echo linted")
    (plain.path / folder / "pre-commit").symlink_to(
        os.path.relpath(plain.path / "tools/lint", plain.path / folder)
    )
    before = hook_bytes(plain.path / folder)

    plain.adopt().handover("install").ok()

    assert plain.commit().ok().stderr == "linted\nran commit-msg\n"
    assert plain.commit(message("forbidden")).code == 1
    assert "subject-shape" in plain.commit("No shape").refused_by
    plain.handover("uninstall").ok()
    assert hook_bytes(plain.path / folder) == before
    assert not (plain.path / ".git/handover").exists()


def test_uninstall_removes_the_folder_that_it_made(plain):
    plain.git("config", "core.hooksPath", "made")
    plain.handover("init").ok()
    plain.handover("install").ok()

    plain.handover("uninstall").ok()

    assert not (plain.path / "made").exists()


def bare_path():
    return {"PATH": os.pathsep.join([os.path.dirname(shutil.which("git")), "/usr/bin", "/bin"])}


def test_the_hooks_work_with_a_bare_path(repo):
    repo.commit(env=bare_path()).ok()

    assert "subject-shape" in repo.commit("No shape", env=bare_path()).refused_by


def test_if_the_tool_is_gone_the_hooks_refuse_and_their_removal_works(plain):
    own_hook(plain, ".git/hooks/pre-commit", "true")
    before = hook_bytes(plain.path / ".git/hooks")
    repo = plain.adopt()
    for hook in (repo.path / ".git/hooks").iterdir():
        hook.write_text(re.sub(r"(?m)^tool=.*", "tool=/gone/handover-hook", hook.read_text()))

    result = repo.commit(env=bare_path())

    assert result.code == 1
    assert "reinstall it" in result.stderr
    repo.paste(re.search(r"remove the hooks: (.*)", result.stderr)[1])
    assert hook_bytes(repo.path / ".git/hooks") == before
