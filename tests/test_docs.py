"""The manual's Python examples run, and its links lead somewhere."""

import csv
import re
from pathlib import Path

import pytest
from samples import MACHINE_TEXT, labelled_rows

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", ["python", "how-it-works", "ensemble", "features", "evaluation"])
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = labelled_rows(20)
    with Path("labelled.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    given = {name + "s": [row[name] for row in rows] for name in ("text", "label")}
    source = (ROOT / "docs" / f"{page}.md").read_text("utf-8")
    examples = re.findall(r"```python\n(.*?)```", source, re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {"__name__": "__main__", "text": MACHINE_TEXT, **given})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
