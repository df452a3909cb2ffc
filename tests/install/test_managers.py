"""The gates under the real pre-commit, prek, husky and lefthook; and `doctor`."""

import pytest
import yaml
from harness import ROOT, Repo, node_module, slow

STAGES = "default_install_hook_types: [pre-commit, commit-msg, pre-push]\n"
OWN_CHECK = """\
repos:
  - repo: local
    hooks: [{id: own, name: own check, entry: "true", language: system, always_run: true}]
"""


def assert_every_gate_fires(repo):
    server = Repo.create(repo.path.parent / "server.git", "--bare")
    repo.git("remote", "add", "origin", str(server.path))
    repo.commit_all().ok()
    repo.commit("No shape", verify=False)
    assert "subject-shape" in repo.run("git", "push", "-u", "origin", "main").refused_by
    repo.git("reset", "-q", "HEAD~")
    first = repo.hand_over(open={"a": "Open."})
    repo.git("push", "-u", "origin", "main")

    assert "subject-shape" in repo.commit("No shape").refused_by
    repo.file_of(first).unlink()
    assert repo.commit_all().refused_by == ["deleted-handover"]
    repo.git("checkout", "HEAD", "--", ".")
    repo.edit(repo.file_of(first), "- `", "Gone `")
    repo.commit_all(verify=False)
    assert repo.run("git", "push").refused_by == ["erased-thread"]
    repo.git("reset", "-q", "--hard", "HEAD~")
    repo.commit("No shape, and no file changed", verify=False)
    assert "subject-shape" in repo.run("git", "push").refused_by
    assert repo.json("doctor")["ok"]


@pytest.fixture(params=slow("pre-commit", "prek"))
def published(plain, source, request):
    """A repository in which the framework runs the published hooks."""
    framework = request.param
    # The installed script stands in for the environment that the framework would download.
    source.write(".pre-commit-hooks.yaml", source.read(".pre-commit-hooks.yaml").replace("python", "system"))
    source.commit_all().ok()
    hooks = [{"id": hook["id"]} for hook in yaml.safe_load(source.read(".pre-commit-hooks.yaml"))]
    repos = [{"repo": str(source.path), "rev": source.head, "hooks": hooks}]
    plain.write(".pre-commit-config.yaml", STAGES + yaml.safe_dump({"repos": repos}))
    plain.run(framework, "validate-manifest", str(ROOT / ".pre-commit-hooks.yaml")).ok()
    plain.run(framework, "install").ok()
    return plain


def test_the_published_hooks(published):
    published.handover("init").ok()

    ours = [path for path in published.path.glob(".git/hooks/*") if "handover install" in path.read_text()]
    assert sorted(path.stem for path in ours) == ["post-commit", "post-rewrite", "pre-push"]
    assert_every_gate_fires(published)


@pytest.mark.slow
def test_pre_commit_may_not_run_an_older_copy(plain, source):
    source.write(".pre-commit-hooks.yaml", source.read(".pre-commit-hooks.yaml").replace("python", "system"))
    source.write("handover/__init__.py", '__version__ = "0.3.0"\n')
    source.commit_all().ok()
    repos = [{"repo": str(source.path), "rev": source.head, "hooks": [{"id": "handover-message"}]}]
    plain.write(".pre-commit-config.yaml", STAGES + yaml.safe_dump({"repos": repos}))
    plain.run("pre-commit", "install", "--install-hooks").ok()

    failing = [gate for gate in plain.json("init")["gates"] if not gate["fires"]]

    assert [(gate["name"], "names handover 0.3.0" in gate["detail"]) for gate in failing] == [
        ("commit-msg", True)
    ]


def test_a_framework_lets_no_fixup_into_the_first_push_of_main(published):
    repo, server = published, Repo.create(published.path.parent / "server.git", "--bare")
    repo.git("remote", "add", "origin", str(server.path))
    repo.write(".handover.yaml", "default_branch: main\n")
    repo.commit_all(verify=False).ok()
    repo.commit("fixup! work: do a thing", verify=False).ok()
    assert repo.run("git", "push", "origin", "main").refused_by == ["unsquashed"]
    repo.git("push", "origin", "main:topic")
    repo.commit(verify=False).ok()
    assert repo.run("git", "push", "origin", "main").refused_by == ["unsquashed"]

    repo.paste(repo.handover("doctor").hint)

    # The framework itself passes on neither a branch with no new commit, nor a push's second one.
    assert repo.run("git", "push", "origin", "main~:refs/heads/main").refused_by == ["unsquashed"]
    assert repo.run("git", "push", "origin", "main:topic", "main").refused_by == ["unsquashed"]
    repo.handover("doctor").ok()


@pytest.mark.parametrize("framework", ["pre-commit", "prek"])
@pytest.mark.parametrize("first", ["framework", "handover"])
@pytest.mark.slow
def test_beside_a_framework_that_does_not_list_the_hooks(plain, framework, first):
    plain.write(".pre-commit-config.yaml", STAGES + OWN_CHECK)
    plain.run(*((framework, "install") if first == "framework" else ("handover", "init"))).ok()
    plain.handover("init").ok()
    plain.run(framework, "install").ok()

    assert_every_gate_fires(plain)

    plain.handover("uninstall").ok()
    assert "own check" in plain.commit("No shape").ok().output


@pytest.mark.slow
def test_husky(plain):
    plain.run("node", str(node_module("husky") / "bin.js")).ok()
    plain.write(".husky/pre-commit", "echo no newline at the end")

    result = plain.handover("init")

    assert result.code == 1
    plain.paste("\n".join(line for line in result.stdout.splitlines() if line.startswith("printf")))
    plain.handover("init").ok()
    assert_every_gate_fires(plain)


@pytest.mark.slow
def test_lefthook(plain):
    plain.write("lefthook.yml", "post-merge:\n  commands:\n    own:\n      run: 'true'\n")
    plain.run("lefthook", "install").ok()

    result = plain.handover("init")

    assert result.code == 1
    plain.write(
        "lefthook.yml", result.stdout[result.stdout.index("# Merge") : result.stdout.index("The gates")]
    )
    plain.run("lefthook", "install").ok()
    plain.handover("init").ok()
    assert_every_gate_fires(plain)


@pytest.mark.parametrize(
    "damage",
    [
        "rm .git/hooks/commit-msg",
        *slow(
            "git config core.hooksPath elsewhere",
            "git rm -q --cached .handover.yaml",
            "chmod -x .git/hooks/commit-msg",
            "echo '#!/bin/sh' > .git/hooks/commit-msg",
            "sed -i.bak 's/^name=/exit 0; name=/' .git/hooks/commit-msg",
            "git config core.hooksPath /dev/null",
        ),
    ],
)
def test_doctor_finds_a_dead_gate_changes_nothing_and_its_mend_works(repo, damage):
    repo.paste(f"rm -r .git/handover && {damage}")
    before = {path: path.stat().st_mtime_ns for path in repo.path.rglob("*")}

    dead = [gate for gate in repo.json("doctor")["gates"] if not gate["fires"]]

    assert {path: path.stat().st_mtime_ns for path in repo.path.rglob("*")} == before
    repo.paste(dead[0]["fix"])
    repo.handover("doctor").ok()
    assert "subject-shape" in repo.commit("No shape").refused_by
