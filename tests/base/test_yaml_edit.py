"""Setting fields in the configuration."""

import pytest
import yaml

from handover.base.errors import CannotJudge
from handover.base.yaml_edit import with_fields

JOINS = {"joins": "automatic"}
RULES = {"rules": {"a": "off", "b": "off"}}


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "fields", "after"),
    [
        ("# only\n", JOINS, "# only\njoins: automatic\n"),
        ("# é\nsince: 1234e5678 # so", JOINS, "# é\nsince: 1234e5678 # so\njoins: automatic\n"),
        ("joins:   'manual'\n\n# x\nx: [1,  2]\n", JOINS, "joins: automatic\n\n# x\nx: [1,  2]\n"),
        ('{"joins": "automatic"}\n', JOINS, '{"joins": "automatic"}\n'),
        ("joins: manual  # why\n", JOINS, "joins: automatic  # why\n"),
        ("\ufeffx: 1\n", JOINS, "\ufeffx: 1\njoins: automatic\n"),
        ("x: 1\n", RULES, "x: 1\nrules:\n  a: off\n  b: off\n"),
        ("rules: {b: error, c: off}\nx: 1\n", RULES, "rules:\n  b: off\n  c: off\n  a: off\nx: 1\n"),
        ("rules:\n    a: error\n# x\nx: 1\n", RULES, "rules:\n  a: off\n  b: off\n# x\nx: 1\n"),
    ],
)
def test_only_the_fields_own_lines_change(before, fields, after, end):
    assert with_fields(before.replace("\n", end).encode(), fields) == after.replace("\n", end).encode()


@pytest.mark.parametrize(
    "text", ['{"x": 1}', "x: 1\n...\n", "joins: # why\n  manual\n", "'joins': manual\n", "  x: 1\n", "~\n"]
)
def test_where_more_would_have_to_change_the_line_is_printed(text):
    with pytest.raises(CannotJudge) as refusal:
        with_fields(text.encode(), JOINS)

    assert refusal.value.mend.endswith("\njoins: automatic")


@pytest.mark.parametrize("value", ["Main", "a b", "it's", "a, b}", "#", "null", "-", "é😀", '"\\'])
def test_a_value_stays_text(value):
    fields = {"memory": {"directory": value}}

    assert yaml.safe_load(with_fields(b"", fields)) == fields
