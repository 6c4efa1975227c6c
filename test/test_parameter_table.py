"""The parameter tables in docs/reference.md. Run this file to write them anew."""

from dataclasses import MISSING, fields
from pathlib import Path

from robot_neurocontrol.ros.options import node_groups
from robot_neurocontrol.settings import spec_of, valid_values

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
MARK = "<!-- The rest is written by `python test/test_parameter_table.py`. -->\n"


def row(declared):
    default = "the robot's" if declared.default is MISSING else f"`{declared.default!r}`"
    default = default.replace("True", "true").replace("False", "false").replace("'`", "`")
    default = default.replace("`'", "`").replace("``", "empty")
    cells = f"`{declared.name}`", default, valid_values(declared), spec_of(declared).description
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def tables():
    nodes, lines = node_groups(), []
    for group in dict.fromkeys(sum(nodes.values(), ())):
        users = ", ".join(f"`{name}`" for name, groups in nodes.items() if group in groups)
        lines += ["", f"### {group.__name__}", "", f"Declared by {users}.", ""]
        lines += ["| Name | Default | Values | Meaning |", "|---|---|---|---|"]
        lines += map(row, fields(group))
    return "\n".join(lines) + "\n"


def test_the_tables_are_current():
    assert PAGE.read_text(encoding="utf-8").partition(MARK)[2] == tables(), MARK


def test_no_two_settings_share_a_name():
    names = [name for group in set(sum(node_groups().values(), ())) for name in group.names()]
    assert len(names) == len(set(names))


if __name__ == "__main__":
    text = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    PAGE.write_text(text + MARK + tables(), encoding="utf-8")
