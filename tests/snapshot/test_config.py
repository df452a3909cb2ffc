import pytest
import yaml
from harness import ROOT, validator

import schemas
from handover.base.config import matches
from handover.base.errors import Malformed
from handover.snapshot.config_file import parse_config


def test_scalars_stay_text():
    config = parse_config(b"\xef\xbb\xbflanes: [no, 010]\r\nsince: 0012345e10\r\ndirectory: ./docs\\log/\r\n")

    assert (config.lanes, config.since, config.directory) == (("no", "010"), "0012345e10", "docs/log")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("subject_max: 50\nsubject_max: 60", "repeated"),
        ("\nsubject_max: many", "whole number"),
        ("\nsubject_max: 0", "whole number"),
        ("\nsquash_merges: maybe", "true or false"),
        ("\njoins: always", "automatic or manual"),
        ("\nsubject_pattern: (", "regular expression"),
        ("\nlanes: auth", "a list"),
        ("\nlanes: [Auth]", "lower-case"),
        ("\ndirectory: ../out", "inside the repository"),
        ("\ndirectory: /tmp", "inside the repository"),
        ("\ndirectory: .git/x", "inside the repository"),
        ("\nformat: 2", "newer"),
        ("rules:\n  dropped-thread: off", "protects the chain"),
        ("rules:\n  missing-body: quiet", "error, warning or off"),
        ("rules:\n\tmissing-body: off", "not valid YAML"),
        ("rules:\n\xa0\xa0missing-body: off", "no-break space"),
        ("a: &x [b]\nlanes: *x", "aliases"),
        ("\n- a", "expected fields"),
    ],
)
def test_a_wrong_value_is_an_error_with_its_line(text, said):
    with pytest.raises(Malformed) as raised:
        parse_config(text.encode())

    assert (raised.value.line, said in raised.value.cause) == (2, True)


def test_a_bad_configuration_is_exit_2_everywhere(repo):
    repo.write(".handover.yaml", "subject_max: many\n")

    assert repo.json("status")["error"]["message"].startswith(".handover.yaml:1:")
    assert ".handover.yaml:1:" in repo.commit_all().stderr


def test_an_unknown_field_only_warns(repo):
    repo.write(".handover.yaml", "subjet_max: 50\n")

    assert "did you mean `subject_max`" in repo.commit_all().ok().stderr


def test_a_link_leads_nowhere(repo, tmp_path):
    (repo.path / "handovers").symlink_to(tmp_path)

    assert repo.handover("new").code == 2
    assert list(tmp_path.iterdir()) == [repo.path]


def test_the_published_schemas_are_those_that_the_code_gives():
    published = {path.name: path.read_text() for path in (ROOT / "schemas").iterdir()}

    assert published == schemas.every_file(), "run: make schemas"


def test_what_the_tool_writes_fits_the_schemas(repo):
    front = repo.file_of(repo.hand_over()).read_text().split("---")[1]

    validator("config").validate(yaml.safe_load(repo.read(".handover.yaml")))
    validator("front-matter").validate(yaml.load(front, yaml.BaseLoader) | {"format": 1})


def test_a_star_is_the_only_wildcard():
    names = ["my[bot]?", "myb?", "my[bot]x"]

    assert [name for name in names if matches("*[bot]?", name)] == ["my[bot]?"]
