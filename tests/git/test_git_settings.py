"""A user's git settings change no result."""

import pytest
from harness import NO_HOOKS, message, slow

UNUSUAL = {
    "color.ui": "always",
    "color.diff": "always",
    "color.grep": "always",
    "color.status": "always",
    "column.ui": "always",
    "core.abbrev": "5",
    "core.quotePath": "true",
    "diff.autoRefreshIndex": "false",
    "diff.context": "0",
    "diff.external": "false",
    "diff.mnemonicPrefix": "true",
    "diff.noprefix": "true",
    "diff.relative": "true",
    "diff.renames": "copies",
    "format.pretty": "oneline",
    "grep.lineNumber": "true",
    "grep.patternType": "fixed",
    "i18n.logOutputEncoding": "UTF-16",
    "log.abbrevCommit": "true",
    "log.date": "relative",
    "log.decorate": "full",
    "log.diffMerges": "separate",
    "log.follow": "true",
    "log.showRoot": "false",
    "log.showSignature": "true",
    "status.branch": "true",
    "status.short": "true",
    "status.showUntrackedFiles": "no",
}


def with_settings(settings):
    return {"GIT_CONFIG_PARAMETERS": " ".join(f"'{name}={value}'" for name, value in settings.items())}


@pytest.mark.parametrize(
    "settings", [UNUSUAL, *slow({"i18n.logOutputEncoding": "latin1"}, {"i18n.commitEncoding": "latin1"})]
)
def test_a_squash_keeps_its_keys(repo, quick_setup, settings):
    repo.switch("-c", "topic")
    repo.work("first", "work: café")
    repo.work("second")
    repo.switch("main")
    env = with_settings(settings)
    repo.git("merge", "--squash", "topic", env=env)

    repo.handover("new", env=env).ok()
    repo.commit(message("second"), env=env).ok()

    assert sorted(repo.git("log", "-1", "--format=%(trailers:key=Thread,valueonly)").split()) == [
        "first",
        "second",
    ]
    assert repo.texts()["first"] == "work: café. Because it was needed."


@pytest.mark.slow
def test_every_reading_is_the_same(plain):
    repo = plain
    repo.handover("init").ok()
    repo.note("init")
    repo.add_note("port", "Staging is at the café")
    repo.commit_all().ok()
    repo.work("a", "work: café", file="é.txt")
    repo.hand_over(open={"b": "Open."})
    repo.work("c", "work: at the café")
    repo.write("é.txt", "Stashed.\n")
    repo.git("stash", "-m", "Half a café")
    repo.write("untracked.txt", "")
    readings = ("status", "boot", "threads --all", "thread a", "check HEAD", "note purge café", "doctor")

    def read(env):
        return {words: repo.json(*words.split(), env=env) for words in readings}

    unusual = read(with_settings(UNUSUAL))

    assert unusual == read({})
    assert "Half a café" in str(unusual["boot"])


def test_new_commits_under_strict_newlines_and_another_encoding(repo):
    strict = {"core.autocrlf": "true", "core.safecrlf": "true", "i18n.commitEncoding": "latin1"}

    repo.handover("new", "-m", "Café", "--commit", env=with_settings(strict)).ok()

    assert repo.git("log", "-1", "--format=%s") == "handover: Café"
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.slow
def test_printed_commits_work_under_strict_newlines(plain):
    plain.git("config", "core.autocrlf", "true")
    plain.git("config", "core.safecrlf", "yes")
    plain.handover("init").ok()
    plain.note("init")
    plain.paste(plain.handover("doctor").hint)
    plain.add_note("port")

    plain.handover("new", "--commit", env=NO_HOOKS).ok()

    assert plain.git("status", "--porcelain") == ""


def test_a_repository_of_another_owner_is_not_taken_for_none(repo):
    env = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    moved = type(repo)(repo.path.rename(repo.path.with_name("it's $here")))

    refused = moved.handover("status", env=env)

    assert refused.code == 2
    moved.paste(refused.hint, env=env)
    moved.handover("status", env=env).ok()


def test_broken_settings_are_not_taken_for_no_repository(repo):
    repo.write(".git/config", "[broken")

    assert repo.handover("status").hint == "mend what git reports, then run it again"
