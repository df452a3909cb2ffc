"""Setting fields in YAML, in whatever style it was saved."""

import json

import pytest
import yaml

from handover.base.text import decode
from handover.base.yaml_edit import with_fields
from handover.base.yaml_text import read_fields

JOINS = {"joins": "automatic"}
RULES = {"rules": {"a": "off", "b": "off"}}

EXACT = [
    ("", JOINS, "joins: automatic\n"),
    ("# only\n", JOINS, "# only\njoins: automatic\n"),
    ("x: 1", JOINS, "x: 1\njoins: automatic\n"),
    ("  x: 1 # one\n\n# end\n", JOINS, "  x: 1 # one\n\n# end\n  joins: automatic\n"),
    ("---\nx: 1\n...\n", JOINS, "---\nx: 1\njoins: automatic\n...\n"),
    ("\ufeff# é😀\njoins:   'manual' # why\n", JOINS, "\ufeff# é😀\njoins:   automatic # why\n"),
    ("joins: # later\nx: 1\n", JOINS, "joins: automatic # later\nx: 1\n"),
    ("joins: >-\n  manual\n\nx: 1\n", JOINS, "joins: automatic\n\nx: 1\n"),
    ('joins: "automatic"', JOINS, 'joins: "automatic"'),
    ("{x: 1}\n", JOINS, "{joins: automatic, x: 1}\n"),
    ('{\n  "x": 1\n}\n', JOINS, '{\n  "joins": "automatic",\n  "x": 1\n}\n'),
    ("x: 1\n", RULES, "x: 1\nrules:\n  a: off\n  b: off\n"),
    ("rules: ~ # none\nx: 1\n", RULES, "rules: # none\n  a: off\n  b: off\nx: 1\n"),
    ("rules:\n    a: error # so\n# x\nx: 1\n", RULES, "rules:\n    a: off # so\n    b: off\n# x\nx: 1\n"),
    ("rules: {b: error}\n", RULES, "rules: {a: off, b: off}\n"),
]
OTHERS = [
    *("---", "---\n", "--- # c\n...\n", "~\n", "---\nnull\n", "{}", "{ # c\n}\n", "--- {x: 1, }\n"),
    *("x: 1\n---\n", "---\n---\nx: 1\n", "%YAML 1.1\n---\nx: 1\n", "x:\t1\n", "x: 1\n  ", "x: 1\n# c"),
    *("x:\n- a\n- b", "x: |\n  a\n", "x: a\n  b\n", "? x\n: 1\n", "{? x : 1}", "!!map\nx: 1\n"),
    *("rules:", "rules:\n  # c: off\nx: 1\n", "rules: {}\n", "rules:\n  c: >\n    off\n\nx: 1\n"),
    *(
        "rules: &r\n  c: off",
        "{joins: , rules: }",
        '{"joins":null,"rules":{"c":"off"}}',
        "joins: !!str manual",
    ),
    *("'joins':\n  manual\n", "rules:\n  ~\n", "rules: {\n  c: off, # c\n}\n", "x: {joins: manual}\n"),
    *("{joins, rules}", "? joins\n? rules\n", "rules: # c\n  ~\n", "rules:\n  c: off\n  d:\nx: 1\n"),
]
line_ends = pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])


def values(text):
    def plain(fields):
        return {
            name: plain(node.value) if isinstance(node.value, dict) else _items(node.value)
            for name, node in fields.items()
        }

    return plain(read_fields(decode(text.encode())))


def _items(value):
    return [node.value for node in value] if isinstance(value, list) else value


@line_ends
def test_nothing_else_changes(end):
    for before, fields, after in EXACT:
        saved = end if "\n" in before else "\n"

        assert with_fields(before.replace("\n", saved), fields) == after.replace("\n", saved)


@line_ends
def test_every_style_reads_back_with_the_fields_set_and_its_comments_kept(end):
    for text in OTHERS + [before for before, _, _ in EXACT]:
        text = text.replace("\n", end)
        before = values(text)

        edited = with_fields(text, JOINS | RULES)

        assert values(edited) == before | JOINS | {"rules": (before.get("rules") or {}) | RULES["rules"]}, (
            text
        )
        assert edited.count("#") == text.count("#"), text
        assert with_fields(edited, JOINS | RULES) == edited


def test_json_stays_json():
    assert json.loads(with_fields('{"x": 1, "rules": {}}', JOINS | RULES)) == {"x": 1} | JOINS | RULES


@pytest.mark.parametrize("value", ["a b", "it's", "a, b}", "#", "null", "-", "é😀", '"\\'])
def test_a_value_stays_text(value):
    fields = {"memory": {"directory": value}}

    assert yaml.safe_load(with_fields("", fields)) == fields
