import shutil
from pathlib import Path

import click
import platformdirs
import pytest
import yaml
from harness import ROOT, message, need

SCRIPT = """\
#!/usr/bin/python3
import sys
sys.path.insert(0, "{folder}")
from handover.{module} import main
main()
"""


@pytest.fixture(scope="module")
def tool(gitea):
    """A copy that Gitea's user can run, wherever this Python is."""
    need(Path("/usr/bin/python3").exists(), "the system's Python")
    folder = gitea.folder / "tool"
    for source in (
        ROOT / "handover",
        ROOT / "hooks",
        *(Path(one.__file__).parent for one in (click, platformdirs, yaml)),
    ):
        shutil.copytree(source, folder / source.name)
    (folder / "bin").mkdir()
    for name, module in (("handover", "cli"), ("handover-hook", "hook")):
        (folder / "bin" / name).write_text(SCRIPT.format(folder=folder, module=module))
        (folder / "bin" / name).chmod(0o755)
    return str(folder / "bin/handover")


def test_the_servers_hook_outlives_gitea_regenerating_its_own(team, gitea, tool):
    bare = gitea.folder / f"data/gitea-repositories/{team.name}.git"
    assert gitea.run(tool, "doctor", cwd=bare).returncode == 1
    installed = gitea.run(tool, "install", "--server", cwd=bare)
    assert installed.returncode == 0, installed

    gitea.admin("admin", "regenerate", "hooks")

    assert gitea.run(tool, "doctor", cwd=bare).returncode == 0
    repo = team.start("topic")
    repo.write_handover(follows=["no-such-handover"])
    repo.commit_all(message(), verify=False).ok()
    assert repo.run("git", "push", "--no-verify", "origin", "topic").refused_by == ["broken-link"]
    assert gitea.run(tool, "uninstall", cwd=bare).returncode == 0
    repo.git("push", "--no-verify", "origin", "topic")
    assert repo.run("git", "push", "--no-verify", "origin", "topic:main").code, "Gitea's own hook still runs"
