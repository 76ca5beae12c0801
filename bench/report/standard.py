"""The table that papers print: corpora × metrics, as mean ± standard deviation over seeds."""

from collections.abc import Sequence
from dataclasses import replace
from math import isnan

from bench.analysis.standings import Standings
from bench.report import captions
from bench.report.blocks import Cell, Column, Table
from bench.report.tables import Columns, marked_table, on_corpus, unranked
from bench.scoring import summaries
from bench.store.columns import BUILT_IN

CORPORA_PER_TABLE = 6
USUAL = {"clustering": ("accuracy", "nmi", "ari"), "sentences": ("ami_within", "ami", "nmi")}
USUAL_ROUGE = "rouge1", "rouge2", "rougeSU4"


def standard_tables(standings: Standings) -> list[Table]:
    """The corpora of the leaderboard come first."""
    ranked = [name for ranking in standings.rankings for name in ranking.datasets]
    names = list(dict.fromkeys([*ranked, *standings.corpora]))
    firsts = range(0, len(names), CORPORA_PER_TABLE)
    return [standard_table(standings, names[start : start + CORPORA_PER_TABLE]) for start in firsts]


def standard_table(standings: Standings, datasets: Sequence[str]) -> Table:
    about, models = standings.about, standings.models
    beside = list(dict.fromkeys(title for name in datasets for title in unranked(standings, name)))
    metrics = {name: _metrics(standings, name) for name in datasets}
    shown = {metric for names in metrics.values() for metric in names}
    is_percent = shown <= BUILT_IN[standings.task].keys()
    scale, digits = (100, captions.digits(standings) - 2) if is_percent else (1, 3)
    columns: Columns = [("Model", [*(Cell(standings.title(model)) for model in models), *map(Cell, beside)])]
    for name, metric in [(corpus, metric) for corpus in datasets for metric in metrics[corpus]]:
        rows = standings.rows[(standings.rows["dataset"] == name) & standings.rows["headline"]]
        deviations = rows.groupby(["model", "seed"])[metric].mean().groupby("model").std()
        cells = on_corpus(standings, standings.on(name, metric), models, beside)
        for at, (cell, deviation) in enumerate(zip(cells, deviations.reindex(models + beside), strict=True)):
            if cell.value is not None:
                mark = cell.text[0] if cell.text[0] in captions.MARKS.values() else ""
                spread = "" if isnan(deviation) else f" ±{scale * deviation:.{digits}f}"
                cells[at] = replace(cell, text=f"{mark}{scale * cell.value:z.{digits}f}{spread}")
        corpus, title = (
            standings.corpus_title(name, with_metric=False),
            about.metrics[metric].title.replace("ROUGE", "R"),
        )
        columns.append(
            (
                Column(title, corpus=name, group=corpus) if len(shown) > 1 else Column(corpus, corpus=name),
                cells,
            )
        )
    subject = "Mean" if len(shown) > 1 else f"Mean {about.metrics[min(shown)].title}"
    caption = (
        f"{subject} ± standard deviation over seeds{', in %,' * is_percent} on "
        f"{captions.basis(standings, datasets)}. Each column has its own tests."
    )
    if any(about.models[model].deterministic for model in models):
        caption += " A deterministic model has no ±."
    if beside:
        caption += (
            f" {'Published figures and the oracle' if about.rouge else 'Published figures'} are not tested."
        )
    return marked_table(standings, columns, caption, [*models, *[""] * len(beside)], scale)


def _metrics(standings: Standings, name: str) -> list[str]:
    """Those that the user chose as columns, or else the usual three and the one that ranks."""
    corpus = standings.corpora[name]
    usual = USUAL.get(standings.task) or [
        summaries.metric_column(kind, corpus.about.metric) for kind in USUAL_ROUGE
    ]
    usual = [] if standings.is_count_free else usual  # the others reward a model for its number of clusters
    for wanted in (standings.run.manifest.display.columns, dict.fromkeys([*usual, corpus.about.metric])):
        known = [metric for metric in wanted if metric in standings.about.metrics]
        if scored := [metric for metric in known if corpus.means[metric].notna().any()]:
            return scored
    return [corpus.about.metric]
