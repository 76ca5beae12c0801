"""The page in a real browser."""

import shutil
from types import SimpleNamespace

import pytest

from bench.report.blocks import Cell, Table, number
from bench.report.html import html

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture
def visit(tmp_path):
    """Open a page from a folder that holds nothing else, and record all that it does."""
    executable = next(
        filter(None, map(shutil.which, ["chromium", "google-chrome", "chromium-browser"])), None
    )
    if not executable:
        pytest.skip("needs Chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=executable, args=QUIET).new_page()
        seen = SimpleNamespace(page=page, requests=[], messages=[], path=tmp_path / "alone.html")
        page.on("request", lambda request: seen.requests.append(request.url))
        page.on("console", lambda message: seen.messages.append(message.text))
        page.on("pageerror", lambda error: seen.messages.append(str(error)))

        def open_page(content):
            seen.path.write_bytes(content)
            page.goto(seen.path.as_uri())
            return seen

        yield open_page


@pytest.mark.draws
def test_the_report_opens_offline_and_names_stay_text(both_tasks, visit, hostile):
    seen = visit((both_tasks / "report.html").read_bytes())
    page, tag = seen.page, hostile[0]
    assert page.title() == page.inner_text("h1") == tag
    first, second = page.locator("h1 + .answer, h1 + .answer + .answer").all_inner_texts()
    assert first.startswith(f"Clustering: {tag} leads on texts")
    assert "With one seed" in second

    leaderboard = page.locator("table").first
    for _ in range(2):
        leaderboard.get_by_role("button", name="#").click()
    assert leaderboard.locator("td:nth-child(2)").all_inner_texts() == ["Random", hostile[1], tag]

    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.locator(".passages > blockquote p").inner_text() == tag
    assert page.get_by_role("cell", name=f"ValueError: {tag}").is_visible()
    widths = page.evaluate("[...document.images].map(each => each.naturalWidth)")
    assert (len(widths), all(widths)) == (len(list(both_tasks.glob("figures/*.png"))), True)
    assert page.evaluate("[...document.links].every(each => document.querySelector(each.hash))")
    page.set_viewport_size({"width": 400, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    assert ([url for url in seen.requests if url[:5] != "data:"], seen.messages) == ([seen.path.as_uri()], [])


def test_the_keyboard_sorts_by_value_and_leaves_blanks_last(visit):
    scores = {"m10": 9.0, "blank": float("nan"), "m2": -1.0, "m1": 10.0}
    table = Table(["Model", "Score"], [[Cell(name), number(score)] for name, score in scores.items()])
    seen = visit(html("Sorting", [table], {}).encode())

    def after(*keys):
        for key in keys:
            seen.page.keyboard.press(key)
        heading = seen.page.locator("th[aria-sort]")
        names = " ".join(seen.page.locator("td:first-child").all_inner_texts())
        return heading.inner_text(), heading.get_attribute("aria-sort"), names

    assert after("Tab", "Enter") == ("Model", "ascending", "blank m1 m2 m10")
    assert after("Tab", "Space") == ("Score", "ascending", "m2 m10 m1 blank")
    assert after("Enter") == ("Score", "descending", "m1 m10 m2 blank")
    assert seen.messages == []
