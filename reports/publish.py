"""Renew the pages in reports/published/ of the suites that are named, or of all.

Every corpus must be under BENCH_DATA, and every model's extra installed.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

PUBLISHED = Path(__file__).parent / "published"
# Each suite's pages, with the figures that are kept of them.
PAGES: dict[str, dict[str, str | None]] = {
    "clustering": {"leaderboard.md": "starts|rank-intervals|pairs-new|counts|time"},
    "summarization": {"leaderboard.md": "scores-1|time"},
    "paper": {"claims.md": "experiment", "leaderboard.md": None},
    "features": {"leaderboard.md": "rank-intervals|time"},
    "published": {"leaderboard.md": None},
    "tuning": {"leaderboard.md": None},
    "label-free": {"leaderboard.md": None},
}
FIGURE = re.compile(r"^!\[.*\]\((figures/.+\.png)\)\n\n.+\n\n?", re.MULTILINE)  # with its caption
EMPTY_SECTION = re.compile(r"^(#+) .+\n\n(?=#)(?!\1#)", re.MULTILINE)  # no text, and no deeper heading
WIDEST = 1100  # pixels


def run(suite: str, work: Path) -> Path:
    command = [sys.executable, "-m", "bench", "--suite", suite]
    if subprocess.run(command, cwd=work).returncode:
        sys.exit(f"The {suite} suite failed, so nothing was published.")
    folder = work / "reports" / suite
    tasks = json.loads((folder / "manifest.json").read_bytes())["tasks"]
    if absent := [name for task in tasks.values() for name in task["absent"]]:
        sys.exit(f"Nothing was published, because these corpora are absent: {', '.join(absent)}.")
    if "pip install" in (folder / "results.csv").read_text("utf-8"):
        sys.exit("Nothing was published, because a model was skipped for lack of its extra.")
    return folder


def copy_page(page: Path, wanted: str | None, target: Path) -> None:
    def figure(found: re.Match[str]) -> str:
        if not (wanted and re.search(wanted, found[1])):
            return ""
        (target / found[1]).parent.mkdir(exist_ok=True)
        with Image.open(page.parent / found[1]) as image:
            image.thumbnail((WIDEST, 10 * WIDEST), Image.Resampling.LANCZOS)
            image.convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(
                target / found[1], optimize=True
            )
        return found[0]

    target.mkdir(parents=True, exist_ok=True)
    text = FIGURE.sub(figure, page.read_text("utf-8"))
    (target / page.name).write_text(EMPTY_SECTION.sub("", text), "utf-8")


def main(suites: list[str]) -> None:
    if not set(suites) <= set(PAGES):
        sys.exit(f"Name any of these suites, or none for all: {', '.join(PAGES)}.")
    with tempfile.TemporaryDirectory() as work:
        folders = {suite: run(suite, Path(work)) for suite in suites or PAGES}
        for suite, folder in folders.items():
            shutil.rmtree(PUBLISHED / suite, ignore_errors=True)
            for name, wanted in PAGES[suite].items():
                copy_page(folder / name, wanted, PUBLISHED / suite)


if __name__ == "__main__":
    main(sys.argv[1:])
