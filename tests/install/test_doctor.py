"""The ways in which a guard can be off while all its files are in place."""

import json
import os
import time

import pytest
from agent_events import START, TURN, Agent
from harness import ROOT, Repo
from release import LATEST


def off(repo, **options):
    gates = repo.json("doctor", **options)["gates"]
    return {gate["name"]: gate for gate in gates if not gate["fires"]}


@pytest.mark.slow
def test_gits_hooks_and_an_agents_may_not_run_an_older_copy(plain, latest_release):
    old = latest_release.on(plain)
    old.adopt()
    plain.handover("install", "--agent", "claude").ok()
    hook = plain.path / ".git/hooks/commit-msg"
    ours, older = (repo.paste("command -v handover-hook").stdout.strip() for repo in (plain, old))
    hook.write_text(hook.read_text().replace(ours, older))
    env = {"PATH": f"{os.path.dirname(older)}:{os.environ['PATH']}"}

    gates = json.loads(plain.run(ours.removesuffix("-hook"), "doctor", "--json", env=env).stdout)["gates"]

    failing = {gate["name"]: gate for gate in gates if not gate["fires"]}
    assert failing.keys() == {"commit-msg", "claude"}
    assert all("which is older than this" in gate["detail"] for gate in failing.values())
    plain.paste(f"{failing['claude']['fix']}; {failing['commit-msg']['fix']} && handover doctor", env=env)


@pytest.mark.parametrize(
    ("source", "stamp", "is_older"),
    [
        ("git+https://example.com/h.git@0123abc", None, False),
        ("git+https://example.com/h.git@0123abc", "", True),
        ("git+https://example.com/h.git@0123abc", " # handover 0.3.0", True),
        ("git+https://example.com/h.git@v0.3.0", None, True),
        ("git+https://example.com/h.git@0123abc", " # handover 0.10.0", False),
        ("git+https://example.com/h.git", "", False),
        ("https://example.com/handover-0.2.0-py3-none-any.whl", None, True),
        ("./vendor", None, True),
        pytest.param(f"git+{ROOT.as_uri()}@{LATEST}", None, True, marks=pytest.mark.slow, id="release"),
    ],
)
def test_the_job_may_not_install_an_older_copy(repo, source, stamp, is_older):
    repo.write("vendor/handover/__init__.py", '__version__ = "0.1.0"\n')
    repo.handover("init", "--ci", "github", "--source", source).ok()
    if stamp is not None:
        version = repo.handover("--version").stdout.strip()
        repo.edit(".github/workflows/handover.yml", f'" # {version}', f'"{stamp}')

    gates = off(repo)

    assert list(gates) == ["ci"] * is_older
    if is_older:
        repo.paste(gates["ci"]["fix"])
        assert off(repo) == {}


def test_beside_a_bare_clone_its_worktrees_are_meant(repo, tmp_path):
    repo.git("clone", "-q", "--bare", ".", "../shop/.bare")
    shop, main = Repo(tmp_path / "shop"), Repo(tmp_path / "shop/main")
    shop.write(".git", "gitdir: ./.bare\n")
    shop.git("worktree", "add", "-q", "main", "main")
    shop.handover("install", "--server").ok()
    shop.git("config", "--global", "safe.bareRepository", "explicit")
    assert "commit-msg" in off(shop)

    shop.handover("install").ok()

    assert off(shop) == {}
    assert main.commit("No thread\n").code == 1
    shop.handover("uninstall").ok()
    main.commit("No thread\n").ok()


def test_a_server_is_set_up_where_git_wants_bare_repositories_named(repo, server):
    repo.git("config", "--global", "safe.bareRepository", "explicit")

    server.handover("install", "--server").ok()

    repo.commit("No thread\n", verify=False).ok()
    assert "missing-thread" in repo.run("git", "push", "--no-verify").refused_by
    assert "ok   pre-receive" in server.paste(server.handover("doctor").hint).stdout


def test_the_hint_for_an_unnamed_bare_repository_works_with_a_space_in_its_path(repo, tmp_path):
    server = Repo.create(tmp_path / "my server.git", "--bare")
    repo.git("config", "--global", "safe.bareRepository", "explicit")
    server.handover("install", "--server").ok()

    assert "pre-receive" in server.paste(server.handover("doctor").hint).stdout


def test_in_the_home_folder_no_transcript_can_be_saved(sealed, tmp_path):
    home = Repo(sealed)
    home.git("init", "-q")
    home.handover("init", "--agent", "claude").ok()
    home.git("add", ".handover.yaml")

    [gate] = off(home).values()

    assert gate["detail"].startswith("no transcript can be saved")
    home.paste(gate["fix"].replace("/some/other/folder", str(tmp_path / "private")))
    assert off(home) == {}


def test_a_hook_that_fails_is_shown_by_doctor_and_boot_until_it_works(repo):
    agent = Agent(repo, "claude")
    agent.fire(START)
    agent.transcript.unlink()

    agent.fire(TURN)

    assert "is not there" in off(repo)["turn-end"]["detail"]
    assert "| turn-end, on " in repo.handover("boot").stdout
    agent.transcript.write_text("{}\n")
    agent.fire(TURN)
    assert (off(repo), "turn-end" in repo.handover("boot").stdout) == ({}, False)


def test_a_start_that_was_killed_is_told_to_the_next(repo, tmp_path):
    agent = Agent(repo, "claude")
    git = repo.paste("command -v git").stdout.strip()
    repo.write("../bin/git", f'#!/bin/sh\n[ "$3" != status ] || kill -9 $PPID\nexec {git} "$@"\n').chmod(
        0o755
    )
    event, env = json.dumps({"session_id": "s-0"}), {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    assert repo.run("handover-hook", "session-start", "--agent", "claude", stdin=event, env=env).code < 0
    assert off(repo) == {}
    began = json.loads(repo.read(".git/handover/starting.json"))
    assert time.time() - began < 60
    repo.write(".git/handover/starting.json", json.dumps(began - 61))

    assert "stopped before it had finished" in off(repo)["session-start"]["detail"]
    assert "stopped before it had finished" in str(agent.fire(START))
    assert off(repo) == {}


def test_an_agent_is_told_when_there_is_no_boot_load(repo):
    agent = Agent(repo, "claude")
    repo.write(".handover.yaml", "format: [")

    assert "could not say where the work stands" in str(agent.fire(START))


def test_a_hook_that_cannot_be_tried_says_why(repo):
    repo.edit(".git/hooks/commit-msg", "refs= broken=", "echo 'Cannot fork' >&2; exit 2")

    assert off(repo)["commit-msg"]["detail"].endswith("doesn't reach handover-hook: Cannot fork")


@pytest.mark.parametrize(
    "text",
    [
        None,
        b"",
        b"# Us\n",
        b"# Us",
        b"\xef\xbb\xbf# Us\r\n\r\nBe kind.\r\n",
        b"Run it.\n\n\n",
        b"A\r\nB",
        b"\n",
    ],
)
def test_the_pointer_is_added_once_and_leaves_no_byte_behind(repo, text):
    path = repo.path / "AGENTS.md"
    if text is not None:
        path.write_bytes(text)

    repo.handover("install", "--agent", "any").ok()
    once = path.read_bytes()
    repo.handover("install", "--agent", "any").ok()

    assert path.read_bytes() == once and once.startswith(text or b"") and once.count(b"`handover boot`") == 1
    repo.handover("uninstall").ok()
    assert (path.read_bytes() if path.exists() else None) == text


def test_the_pointer_leaves_what_was_written_around_it(repo):
    repo.write("AGENTS.md", "# Us\n")
    repo.handover("install", "--agent", "any").ok()
    repo.write("AGENTS.md", repo.read("AGENTS.md").replace(" boot", "\nboot") + "\nBe kind.\n")

    repo.handover("uninstall").ok()

    assert repo.read("AGENTS.md") == "# Us\n\nBe kind.\n"


def test_a_private_project_gets_no_pointer(private):
    assert private.handover("install", "--agent", "any").code == 2
    assert private.git("status", "--porcelain") == ""
