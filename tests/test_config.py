import json

import pytest
import yaml
from harness import ROOT, validator

from handover.author import changes
from handover.base.config import Config
from handover.base.errors import Malformed
from handover.config_file import FIELDS, parse_config
from handover.document import front_matter
from handover.message.rules import DEFAULT_SEVERITY


def properties(name):
    return json.loads((ROOT / f"schemas/{name}.schema.json").read_text())["properties"]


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
        ("\nlanes: auth", "a list"),
        ("\nlanes: [Auth]", "lower-case"),
        ("\ndirectory: ../out", "inside the repository"),
        ("\ndirectory: /tmp", "inside the repository"),
        ("\ndirectory: .git/x", "inside the repository"),
        ("\nformat: 2", "newer"),
        ("rules:\n  dropped-thread: off", "chain rule"),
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


def test_the_schemas_name_what_the_code_reads():
    config = properties("config")

    assert list(config) == list(FIELDS)
    assert list(config["rules"]["properties"]) == list(DEFAULT_SEVERITY)
    assert set(properties("front-matter")) == set(front_matter.FIELDS)
    assert set(properties("changes")) == set(changes.FIELDS)
    for name, field in config.items():
        if "default" in field:
            assert json.loads(json.dumps(getattr(Config, name))) == field["default"]


def test_what_the_tool_writes_fits_the_schemas(repo):
    front = repo.file_of(repo.hand_over()).read_text().split("---")[1]

    validator("config").validate(yaml.safe_load(repo.read(".handover.yaml")))
    validator("front-matter").validate(yaml.load(front, yaml.BaseLoader) | {"format": 1})
