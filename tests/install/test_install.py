import os
import re
import shutil
import sys

import pytest
from harness import ROOT, Repo, message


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
@pytest.mark.slow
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


AWKWARD = """it's "x$(touch ran)`touch ran`" \\n"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such name")
@pytest.mark.slow
def test_hints_can_be_pasted_whatever_the_folder_is_called(tmp_path):
    repo = Repo.create(tmp_path / AWKWARD).adopt()
    hook = repo.path / ".git/hooks/commit-msg"
    hook.chmod(0o644)
    repo.paste(repo.handover("doctor").hint)
    assert repo.json("doctor")["ok"]
    for path in hook.parent.iterdir():
        path.write_text(re.sub(r"(?m)^tool=.*", "tool=/gone/handover-hook", path.read_text()))

    repo.paste(re.search(r"remove the hooks: (.*)", repo.commit(env=bare_path()).stderr)[1])

    assert not hook.exists()
    assert not list(tmp_path.rglob("ran"))


def test_init_and_install_say_in_json_which_gates_fire(plain):
    adopted = plain.json("init", "--agent", "claude")
    plain.write(".claude/settings.json", '{"disableAllHooks": true}')

    installed = plain.json("install", "--agent", "claude")

    assert adopted["ok"]
    assert [gate["name"] for gate in adopted["gates"]] == [
        "pre-commit",
        "commit-msg",
        "post-commit",
        "post-rewrite",
        "pre-push",
        "claude",
    ]
    assert not installed["ok"]
    assert [gate["name"] for gate in installed["gates"] if not gate["fires"]] == ["claude"]
    assert plain.handover("install", "--agent", "claude").code == 1


def test_an_edit_to_an_editable_install_makes_the_cache_stale(plain, tmp_path):
    package = shutil.copytree(ROOT / "handover", tmp_path / "checkout/handover")

    def cache(call):
        script = f"from handover.snapshot.cache import values; print(values.{call})"
        return plain.run(sys.executable, "-c", script, env={"PYTHONPATH": str(package.parent)}).ok().stdout

    cache("save('.git', 'answer', 42)")
    assert cache("load('.git', 'answer')") == "42\n"

    with open(package / "chain/ledger.py", "a") as module:
        module.write("# An edit.\n")

    assert cache("load('.git', 'answer')") == "None\n"
