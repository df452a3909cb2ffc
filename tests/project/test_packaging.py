import os

import pytest
from harness import ROOT
from release import bare_environment

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_it_runs_installed_outside_the_checkout(source, plain, tmp_path, monkeypatch, kind):
    venv = tmp_path / "a venv"
    packages = bare_environment(venv)
    pip = (str(venv / "bin/python"), "-m", "pip", "-q")
    offline = ("--no-deps", "--no-build-isolation", "--no-index")
    origin = f"git+{source.path.as_uri()}"
    if kind == "wheel":
        source.run(*pip, "wheel", *offline, "-w", str(tmp_path), ".").ok()
        [origin] = map(str, tmp_path.glob("*.whl"))
    plain.run(*pip, "install", *offline, "--ignore-installed", origin).ok()
    monkeypatch.setenv("PATH", f"{venv / 'bin'}{os.pathsep}{os.environ['PATH']}")

    plain.adopt().work("a")
    plain.hand_over()

    assert plain.states() == {"a": "open"}
    hook = plain.read(".git/hooks/commit-msg")
    assert str(venv) in hook
    assert origin in hook
    assert (packages / "handover/schemas/check.schema.json").exists()


def test_the_demo_shows_a_refusal_its_mend_and_a_story(plain):
    output = plain.run("sh", str(ROOT / "docs/demo.sh")).ok().stdout

    assert output.index("error[dropped-thread]") < output.index("ok: 5 commits") < output.rindex("clock skew")
