"""Whatever is done to an agent's set-up, `doctor` says ok only if the model then gets the boot load."""

import json
import os

import pytest
from harness import ROOT, Repo
from release import LATEST

from real_agents.script import Say, Shell

THREAD = "Fails one run in ten."


def merged(old, new):
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | {name: merged(old.get(name), value) for name, value in new.items()}


def setting(file, **fields):
    def change(agent):
        path = agent.repo.path / os.path.expanduser(file)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(merged(json.loads(path.read_text()) if path.exists() else {}, fields)))

    return change


def shell(command):
    return lambda agent: agent.repo.paste(command) and None


def variables(**values):
    return lambda agent: values


def both(*changes):
    return lambda agent: [change(agent) for change in changes][-1]


def start_entry(file, event, **fields):
    def change(agent):
        settings = json.loads(agent.repo.read(file))
        settings["hooks"][event][0].update(fields)
        agent.repo.write(file, json.dumps(settings))

    return change


def broken_copy(agent):
    agent.write("bin/handover-hook", "#!/bin/sh\necho 'No module named handover' >&2; exit 1\n")
    (agent.home / "bin/handover-hook").chmod(0o755)
    path = f"{agent.home}/bin:{os.environ['PATH']}"
    agent.write(".bash_profile", f"export PATH='{path}'\n")
    return {"PATH": path}


def old_plugin(agent):
    agent.repo.write(
        ".opencode/plugins/handover.js", Repo(ROOT).git("show", f"{LATEST}:handover/agents/opencode.js")
    )


CLAUDE, GEMINI, COPILOT = ".claude/settings.json", ".gemini/settings.json", ".github/hooks/handover.json"
OPENCODE = ".config/opencode/opencode.json"
OFF = {"disableAllHooks": True}
DENIAL = {"action": "plugin.use", "resource": "*/handover.js", "effect": "deny"}
# For each agent, what is done to it, and whether the model still gets the boot load.
CASES = {
    "claude": {
        "user-off": (setting(f"~/{CLAUDE}", **OFF), False),
        "local-off": (setting(".claude/settings.local.json", **OFF), False),
        "not-on-again": (both(setting(f"~/{CLAUDE}", **OFF), setting(CLAUDE, disableAllHooks=False)), False),
        "on-again-locally": (
            both(
                setting(f"~/{CLAUDE}", **OFF), setting(".claude/settings.local.json", disableAllHooks=False)
            ),
            True,
        ),
        "simple": (variables(CLAUDE_CODE_SIMPLE="1"), False),
        "safe-mode": (variables(CLAUDE_CODE_SAFE_MODE="1"), False),
        "matcher": (start_entry(CLAUDE, "SessionStart", matcher="compact"), False),
        "comment": (shell(f"sed -i '1a // Ours.' {CLAUDE}"), False),
        "broken-copy": (broken_copy, False),
        "bad-configuration": (shell("echo 'format: [' >.handover.yaml"), False),
    },
    "codex": {
        "user-off": (shell(r"printf '\n[features]\nhooks = false\n' >>~/.codex/config.toml"), False),
        "project-off": (shell(r"printf '[features]\nhooks = false\n' >.codex/config.toml"), False),
        "untrusted": (shell("""sed -i 's/"trusted"/"untrusted"/' ~/.codex/config.toml"""), False),
        "edited": (shell("""sed -i 's/"timeout": [0-9]*/"timeout": 2/' .codex/hooks.json"""), False),
        "disabled": (shell("sed -i 's/^trusted_hash.*/&\\nenabled = false/' ~/.codex/config.toml"), False),
    },
    "gemini": {
        "user-off": (setting(f"~/{GEMINI}", hooksConfig={"enabled": False}), False),
        "disabled": (setting(GEMINI, hooksConfig={"disabled": ["handover"]}), False),
        "untrusted": (shell("rm ~/.gemini/trustedFolders.json"), False),
        "parent-trusted": (
            shell("""echo "{\\"$PWD\\": \\"TRUST_PARENT\\"}" >~/.gemini/trustedFolders.json"""),
            True,
        ),
    },
    "copilot": {
        "user-off": (setting("~/.copilot/settings.json", **OFF), True),
        "project-off": (setting(".github/copilot/settings.local.json", **OFF), False),
        "claudes-off": (setting(CLAUDE, **OFF), False),
        "file-off": (setting(COPILOT, **OFF), False),
        "untrusted": (setting("~/.copilot/config.json", trustedFolders=[]), False),
        "users-hooks": (
            both(
                shell("handover uninstall; handover install; handover install --user --agent copilot"),
                setting(".github/copilot/settings.json", **OFF),
            ),
            False,
        ),
        "version": (setting(COPILOT, version=2), False),
    },
    "opencode": {
        "pure": (variables(OPENCODE_PURE="1"), False),
        "no-project": (variables(OPENCODE_DISABLE_PROJECT_CONFIG="1"), False),
        "no-defaults": (variables(OPENCODE_DISABLE_DEFAULT_PLUGINS="1"), True),
    },
    "opencode2": {
        "no-project": (variables(OPENCODE_CONFIG_PROJECT_DISABLE="true"), False),
        "removed": (setting("opencode.json", plugins=["-handover"]), False),
        "added-again": (setting("opencode.json", plugins=["-handover", "handover"]), True),
        "denied": (setting(f"~/{OPENCODE}", policies=[DENIAL]), False),
        "old-plugin": (old_plugin, False),
    },
}


@pytest.mark.parametrize(("name", "case"), [(name, case) for name, cases in CASES.items() for case in cases])
def test_doctor_agrees_with_the_agent(repo, request, name, case):
    agent, (change, is_expected) = request.getfixturevalue(name), CASES[name][case]
    repo.hand_over(open={"flaky-ci": THREAD})
    agent.install()
    assert repo.json("doctor")["ok"]
    env = change(agent)

    is_ok = repo.json("doctor", env=env)["ok"]
    requests = agent.run(Say("Hello."), env=env, may_fail=True).requests

    assert (is_ok, any(THREAD in one.text for one in requests)) == (is_expected, is_expected)


def test_gemini_with_a_home_of_its_own_commits_under_the_global_identity(repo, gemini, tmp_path):
    (gemini.home / ".gemini").rename(tmp_path / ".gemini")
    env = {"GEMINI_CLI_HOME": str(tmp_path)}
    repo.handover("install", "--agent", "gemini", "--user", env=env).ok()
    repo.hand_over(open={"flaky-ci": THREAD})

    run = gemini.run(Shell("handover new -m Moved --commit"), Say("Done."), env=env)

    assert THREAD in run.requests[0].text
    assert repo.git("log", "-1", "--format=%an %s") == "Tester handover: Moved"


def test_claude_codes_sessions_are_found_under_a_long_path(repo, claude):
    claude.repo = repo.copy(repo.path.with_name("long-" * 40 + "\U0001f600"))
    neighbour = repo.copy(repo.path.with_name("long-" * 41))

    claude.run(Say("Hello."))

    assert [len(one.json("transcript", "save")["sessions"]) for one in (claude.repo, neighbour)] == [1, 0]
