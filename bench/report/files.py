"""The files that are built from a stored run."""

from bench.report import sections
from bench.report.markdown import markdown
from bench.report.standings import Standings, significance
from bench.store.runs import StoredRun, csv_bytes


def report_files(run: StoredRun, tasks: list[Standings]) -> dict[str, bytes]:
    return {
        "significance.csv": csv_bytes(significance(tasks)),
        "leaderboard.md": markdown(sections.full(run.manifest, tasks)).encode(),
    }
