"""The examples in the docs run, and their links lead somewhere."""

import re
from pathlib import Path

import pytest
from driving import Loop

from robot_neurocontrol.control.tracker import LAWS
from robot_neurocontrol.options import CONTROLLERS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def run_example(page):
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    exec(code, names := {})
    return code, names


def test_the_readme_example_prints_what_it_says(capsys):
    code, _ = run_example("README.md")
    assert capsys.readouterr().out == code.rsplit("# ", 1)[1]


def test_the_example_controller_drives(monkeypatch):
    assert tuple(LAWS) == CONTROLLERS
    monkeypatch.setitem(LAWS, "fel", run_example("docs/contributing.md")[1]["Proportional"])
    loop = Loop().run()
    loop.assert_arrived()
    assert loop.rms() < 0.01


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-").lower() for h in headings]
