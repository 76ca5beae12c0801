"""The files that are built from a stored run."""

from bench.report import sections
from bench.report.blocks import Heading, figures_in
from bench.report.claims.document import Claims
from bench.report.html import html
from bench.report.images import images
from bench.report.latex import latex
from bench.report.markdown import markdown
from bench.report.method import reproduction
from bench.report.standings import Standings, significance
from bench.store.cache import Cache
from bench.store.runs import StoredRun, csv_bytes


def report_files(
    run: StoredRun, tasks: list[Standings], claims: Claims | None, cache: Cache
) -> dict[str, bytes]:
    title, *scores = page = blocks = list(sections.full(run, tasks))
    files = {}
    if claims:
        verdicts = [title, claims.answer(), *claims.blocks()]
        page = [*verdicts, Heading("All models"), *scores]
        files["claims.md"] = markdown([*verdicts, *reproduction(run.manifest)]).encode()
    drawn = images(figures_in(page), cache)
    return files | {
        "significance.csv": csv_bytes(significance(tasks)),
        "leaderboard.md": markdown(blocks).encode(),
        "leaderboard.tex": latex(sections.for_paper(tasks)).encode(),
        "report.html": html(run.manifest["title"], page, drawn).encode(),
        **drawn,
    }
