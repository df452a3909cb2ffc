"""`install --user`, and settings that are commented, linked, outdated or can't be written."""

import json
import os
import shutil
import tomllib

import pytest
from harness import Repo, need, slow
from hypothesis import given
from hypothesis import strategies as st

from handover.agents import every_agent
from handover.base import json_edit

GEMINI = ".gemini/settings.json"
COMMENTED = '// Ours.\n{\n  "theme": "a//b", // at night\n  /* more */ "hooks": {"AfterAgent": [],},\n}\n'


def files(folder):
    paths = (path for path in folder.rglob("*") if not {".git", ".local"} & set(path.parts))
    return {path: path.is_file() and path.read_bytes() for path in paths}


def gates(repo, *names, **options):
    return [
        (gate["name"], gate["fires"])
        for gate in repo.json("doctor", **options)["gates"]
        if gate["name"] in names
    ]


def start(repo, *options, **event):
    fields = {"session_id": "s-1", "cwd": str(repo.path), "source": "clear"} | event
    return repo.run(
        "handover-hook", "session-start", "--agent", "claude", *options, stdin=json.dumps(fields)
    ).ok()


def test_every_agent_is_set_up_for_the_user_from_anywhere_and_uninstall_leaves_nothing(sealed, repo):
    home = Repo(sealed)
    home.write(".claude.json", '{"numStartups":3}')
    before, project = files(sealed), files(repo.path)

    home.handover("install", "--user", "--mcp", *(f"--agent={name}" for name in every_agent())).ok()

    assert json.loads(home.read(".claude.json"))["mcpServers"] == {
        "handover": {"command": "handover", "args": ["mcp"]}
    }
    assert gates(home, "claude", "codex", "gemini-mcp") == [
        ("claude", True),
        ("codex", False),
        ("gemini-mcp", True),
    ]
    assert "uninstall --user" in repo.handover("uninstall").stdout
    assert home.json("uninstall", "--user")["removed"] == list(every_agent())
    assert (files(sealed), files(repo.path)) == (before, project)


def test_the_users_hooks_are_silent_elsewhere_and_the_projects_give_way_to_them(repo, sealed, tmp_path):
    assert start(repo).stdout
    repo.handover("install", "--agent", "claude", "--user").ok()

    assert (bool(start(repo, "--user").stdout), start(repo).output) == (True, "")
    for elsewhere in (Repo.create(tmp_path / "other"), Repo(sealed)):
        assert start(elsewhere, "--user").output == ""
    assert not (tmp_path / "other/.git/handover").exists()


def test_a_load_is_fitted_to_what_the_agent_shows(repo):
    repo.configure("boot: {max_chars: 50000}\n")
    repo.hand_over("-m", "Title", "-m", "Some words. " * 3000)

    text = json.loads(start(repo).stdout)["hookSpecificOutput"]["additionalContext"]

    assert 9000 < len(text) < 10_000 < len(repo.json("boot")["text"])


@pytest.mark.slow
@pytest.mark.usefixtures("trusted_by_gemini")
def test_comments_stay_through_install_doctor_and_uninstall(repo):
    repo.write(GEMINI, COMMENTED)
    repo.write("opencode.jsonc", COMMENTED)

    repo.handover("install", "--agent", "gemini", "--agent", "opencode", "--mcp").ok()

    assert (gates(repo, "gemini"), (repo.path / "opencode.json").exists()) == ([("gemini", True)], False)
    repo.write(GEMINI, repo.read(GEMINI) + "// Later.\n")
    repo.handover("uninstall").ok()
    assert repo.read("opencode.jsonc") == COMMENTED
    assert json_edit.comments_in(repo.read(GEMINI)) == ["// Ours.", "// at night", "/* more */", "// Later."]
    assert json.loads(json_edit.as_plain(repo.read(GEMINI))) == {"theme": "a//b"}


VALUES = st.recursive(
    st.integers(0, 3) | st.text('a/*",', max_size=3),
    lambda inner: st.dictionaries(st.sampled_from(["a", "b", "//"]), inner) | st.lists(inner, max_size=1),
    max_leaves=6,
)


@given(VALUES, VALUES, st.sampled_from([None, 2]), st.sampled_from([" // why\n", " /* , */ "]))
def test_any_change_to_commented_json_reads_back(old, new, indent, comment):
    text = "// Top.\n" + json.dumps({"x": old, "y": 1}, indent=indent, separators=(f",{comment}", ":"))

    rewritten = json_edit.rewritten(text, {"x": new})

    assert (json.loads(json_edit.as_plain(rewritten)), rewritten[:8]) == ({"x": new}, "// Top.\n")


@pytest.mark.slow
@pytest.mark.parametrize("is_inside", [True, False])
@pytest.mark.usefixtures("trusted_by_gemini")
def test_a_linked_file_counts_and_never_keeps_gits_hooks_in_place(repo, tmp_path, is_inside):
    repo.handover("install", "--agent", "gemini").ok()
    real = shutil.move(repo.path / GEMINI, (repo.path if is_inside else tmp_path) / "shared.json")
    (repo.path / GEMINI).symlink_to(real)
    assert gates(repo, "gemini") == [("gemini", True)]

    said = repo.handover("uninstall").ok().stdout

    assert not (repo.path / ".git/hooks/commit-msg").exists()
    assert ("by hand" in said, "handover-hook" in repo.read(GEMINI)) == (not is_inside, not is_inside)


@pytest.mark.parametrize("obstacle", [".cursor/hooks.json", ".cursor", *slow(".git/hooks")])
def test_an_install_that_fails_writes_nothing(plain, obstacle):
    shutil.rmtree(plain.path / ".git/hooks")
    plain.write(obstacle, "not JSON, and no folder")
    plain.write(".handover.yaml", "")
    before = files(plain.path)

    assert plain.handover("init", "--agent", "claude", "--agent", "cursor", "--mcp").code == 2

    assert (files(plain.path), (plain.path / ".git/hooks/commit-msg").exists()) == (before, False)


def test_a_teams_servers_are_not_hidden_from_copilot(repo):
    repo.write(".github/mcp.json", '{"mcpServers": {"docs": {"command": "docs"}}}')

    repo.handover("install", "--agent", "copilot", "--mcp").ok()
    refusal = repo.handover("install", "--agent", "claude", "--mcp")

    assert (refusal.code, (repo.path / ".mcp.json").exists()) == (2, False)
    repo.paste(refusal.hint)
    assert list(json.loads(repo.read(".mcp.json"))["mcpServers"]) == ["docs", "handover"]


@pytest.mark.slow
def test_installing_again_replaces_what_the_release_wrote_and_uninstall_still_restores(repo, second_release):
    theirs = repo.write(".codex/config.toml", "model = 'big'  # for now")
    hooks = repo.write(".codex/hooks.json", '{ "hooks" :{}}')
    second_release.on(repo).handover("install", "--agent", "codex", "--mcp").ok()

    repo.handover("install", "--agent", "codex", "--mcp").ok()

    entry = tomllib.loads(theirs.read_text())["mcp_servers"]["handover"]
    assert "SSH_AUTH_SOCK" in entry["env_vars"]
    assert ("||" in repo.read(".codex/hooks.json"), gates(repo, "codex-mcp")) == (
        False,
        [("codex-mcp", True)],
    )
    repo.handover("uninstall").ok()
    assert (theirs.read_text(), hooks.read_text()) == ("model = 'big'  # for now", '{ "hooks" :{}}')


def test_doctor_starts_the_server_that_the_agent_would(repo, tmp_path):
    repo.handover("install", "--agent", "claude", "--mcp").ok()
    script = "[ $1 = --version ] && echo handover 99.0 && exit; echo 'it lacks the extra' >&2; exit 2"
    Repo(tmp_path).write("bin/handover", f"#!/bin/sh\n{script}\n").chmod(0o755)
    path = {"PATH": f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"}

    result = repo.run(shutil.which("handover"), "doctor", env=path)

    assert (result.code, "can't start: it lacks the extra" in result.stdout) == (1, True)


@pytest.mark.parametrize("shell", ["sh", *slow("pwsh")])
def test_a_hook_passes_for_a_teammate_without_the_tool(repo, shell):
    repo.handover("install", "--agent", "claude").ok()
    [[handler]] = [
        entry["hooks"] for entry in json.loads(repo.read(".claude/settings.json"))["hooks"]["Stop"]
    ]

    repo.run(need(shutil.which(shell), shell), "-c", handler["command"], env={"PATH": "/usr/bin:/bin"}).ok()

    assert "||" not in handler["command"], "Windows PowerShell 5.1 can't parse that"
