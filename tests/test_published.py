"""The published pages are whole, and the script that renews them keeps only what it should."""

import re
import runpy
from pathlib import Path

import pytest
from PIL import Image

REPORTS = Path(__file__).parents[1] / "reports"
SCRIPT = runpy.run_path(str(REPORTS / "publish.py"))


@pytest.mark.parametrize("suite", SCRIPT["PAGES"])
def test_each_suite_has_its_pages_and_exactly_the_figures_that_they_link(suite):
    folder = REPORTS / "published" / suite
    text = "".join((folder / name).read_text("utf-8") for name in SCRIPT["PAGES"][suite])
    assert {folder / name for name in re.findall(r"\]\((figures/.+?)\)", text)} == set(
        folder.glob("figures/*")
    )
    assert "Absent corpora" not in text


def test_a_figure_that_is_not_kept_takes_its_caption_with_it(tmp_path):
    (tmp_path / "figures").mkdir()
    Image.new("RGBA", (2200, 100), "red").save(tmp_path / "figures/kept.png")
    page, kept = tmp_path / "page.md", "![A](figures/kept.png)\n\nOf A.\n\n"
    page.write_text(f"Before.\n\n![B](figures/other.png)\n\nOf B.\n\n{kept}After.\n")
    SCRIPT["copy_page"](page, "kept", tmp_path / "out")
    assert (tmp_path / "out/page.md").read_text() == f"Before.\n\n{kept}After.\n"
    with Image.open(tmp_path / "out/figures/kept.png") as image:
        assert image.size == (1100, 50)


def test_a_section_of_figures_that_are_not_kept_loses_its_heading(tmp_path):
    figure, page = "![B](figures/other.png)\n\nOf B.\n\n", tmp_path / "page.md"
    page.write_text(
        f"## One\n\n### Gone\n\n{figure}### Stays\n\nText.\n\n### Gone\n\n{figure}## Two\n\nText.\n"
    )
    SCRIPT["copy_page"](page, None, tmp_path / "out")
    assert (tmp_path / "out/page.md").read_text() == "## One\n\n### Stays\n\nText.\n\n## Two\n\nText.\n"
