"""The files that are built from a stored run."""

from bench.report import sections
from bench.report.blocks import figures_in
from bench.report.html import html
from bench.report.images import images
from bench.report.latex import latex
from bench.report.markdown import markdown
from bench.report.standings import Standings, significance
from bench.store.cache import Cache
from bench.store.runs import StoredRun, csv_bytes


def report_files(run: StoredRun, tasks: list[Standings], cache: Cache) -> dict[str, bytes]:
    blocks = list(sections.full(run, tasks))
    drawn = images(figures_in(blocks), cache)
    return {
        "significance.csv": csv_bytes(significance(tasks)),
        "leaderboard.md": markdown(blocks).encode(),
        "leaderboard.tex": latex(sections.for_paper(tasks)).encode(),
        "report.html": html(run.manifest["title"], blocks, drawn).encode(),
        **drawn,
    }
