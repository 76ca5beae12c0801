"""The first screen: each task's leaderboard and verdict, cut to fit a terminal."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

from bench.analysis.findings import Findings
from bench.analysis.standings import Standings
from bench.experiments import grid, sizes, starts, tuning
from bench.report import claims, tables, verdict
from bench.report.blocks import Block, Heading, Table, Verdict
from bench.report.terminal import height
from bench.wording import corpora, counted

LINES = 35  # which leaves 5 of 40 for the progress and for where the report is
FEWEST_ROWS = 3


def answer(standings: Standings) -> Verdict:
    """With a sentence on each experiment that the user asked for."""
    has_starts = any(
        model.is_given_start and not model.published for model in standings.about.models.values()
    )
    asked = [*(starts.summary(standings.main) if has_starts else ()), *grid.summary(standings)]
    asked += [*tuning.summary(standings), *sizes.summary(standings)]
    return Verdict(verdict.verdict(standings), [*verdict.remarks(standings), *asked])


def first_screen(findings: Findings) -> list[Block]:
    """The tables lose rows until all fits. Then all but the most urgent remark go, and then the tables."""
    parts: list[tuple[Standings, Table | None, Verdict]] = []
    for task in findings.tasks:
        found, main = answer(task), task.main
        table = tables.leaderboard(main, main.rankings[0]) if main.rankings else None
        if table and any(earlier and earlier.caption == table.caption for _, earlier, _ in parts):
            table = replace(table, caption="")
        parts.append((main, table, replace(found, remarks=[*found.remarks, *verdict.absent(task)])))

    def blocks(n_rows: int, n_remarks: int) -> Iterator[Block]:
        for main, table, found in parts:
            if table and n_rows:
                yield from _top(main, table, n_rows)
            elif len(parts) > 1:
                found = replace(found, text=f"{main.name.capitalize()}. {found.text}")
            kept, rest = found.remarks[:n_remarks], found.remarks[n_remarks:]
            yield replace(found, remarks=[*kept, *["The report has more remarks."] * bool(rest)])
        if findings.claims:
            yield claims.answer(findings.claims)

    most = max(len(found.remarks) for *_, found in parts)
    cuts = [(rows, most) for rows in range(LINES // len(parts), FEWEST_ROWS, -1)]
    cuts += [(FEWEST_ROWS, remarks) for remarks in range(max(most, 1), 0, -1)]
    cuts += [(0, 1)] * (len(parts) > 2)
    first = bisect_left(cuts, True, hi=len(cuts) - 1, key=lambda cut: height(blocks(*cut)) <= LINES)
    return list(blocks(*cuts[first]))


def _top(standings: Standings, table: Table, n_rows: int) -> Iterator[Block]:
    """A heading, the first rows, and nearly as many of the user's own models."""
    datasets, rows = standings.rankings[0].datasets, list(table.rows)
    own = [at for at in range(n_rows, len(rows)) if _is_users(standings, table.pipelines[at])]
    own.sort(key=lambda at: table.pipelines[at] != standings.about.against)
    kept = [*rows[:n_rows], *(rows[at] for at in sorted(own[: n_rows - FEWEST_ROWS + 1]))]
    where = standings.corpus_title(datasets[0]) if len(datasets) == 1 else corpora(len(datasets))
    cut = f" ({len(kept)} rows shown; the report has all)" if len(kept) < len(rows) else ""
    yield Heading(f"{standings.name.capitalize()}: {counted(len(rows), 'model')} on {where}{cut}")
    yield replace(table, rows=kept)


def _is_users(standings: Standings, name: str) -> bool:
    about, model = standings.about, standings.about.models[name]
    is_chosen = bool(about.chosen_against) and name == about.against
    return is_chosen or bool(model.given) or not model.is_built_in
