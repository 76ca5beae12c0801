"""The tables of scores."""

from collections.abc import Sequence
from dataclasses import replace
from math import nan

import pandas as pd

from bench.analysis.across import Ranking
from bench.analysis.decisions import Decisions
from bench.analysis.groups import MEANINGS
from bench.analysis.per_corpus import CorpusStandings
from bench.analysis.standings import Standings
from bench.analysis.sweeps import SweepMeans
from bench.report import captions
from bench.report.blocks import BLANK, Cell, Column, Table, interval, number
from bench.report.display import with_columns
from bench.report.terms import score_meaning
from bench.scoring import summaries
from bench.stats.decisions import EQUIVALENT, UNDECIDED
from bench.store.columns import BUILT_IN
from bench.store.keys import ORACLE
from bench.wording import listed

Columns = list[tuple[str | Column, Sequence[Cell]]]

_NOTES = {
    "rank": "Rank spans the places that the tests leave open.",
    "new_rank": captions.NEW_TEST,
    "start_nmi": "Start is the NMI of the labels that a model began from.",
    "best_on": "Best on counts the corpora where a model has the best mean.",
    "clusters_found": "Clusters is the mean number found, with noise scored and counted as one more.",
    "count_factor": "Off by is the factor between that and the number of classes, as a geometric mean.",
    "noise": "Noise is the share of documents left in no cluster.",
    "seconds": "Seconds are per fit, on one core.",
    "fitted": "Run is yours, or the release whose published runs these are. Their seconds are left out.",
}
_MAJOR = ("rank", "seconds", "clusters_found", "count_factor", "noise", "fitted")
_BOLD = "Bold is the best figure in a column."
_CEILING = "Oracle (ceiling)"
_IS_REAL = {EQUIVALENT: "negligible", UNDECIDED: "may be chance"}


def leaderboard(standings: Standings, ranking: Ranking) -> Table:
    """For a first look: few columns, unless the user chose them, and words in the place of marks."""
    full, models, chosen = ranking_table(standings, ranking), ranking.models, standings.run.manifest.display
    scores = ranking.table["score"]
    rows = [[*row[:2], number(scores[model]), *row[3:]] for model, row in zip(models, full.rows, strict=True)]
    added = [name for name in standings.about.metrics if name not in BUILT_IN[standings.task]]
    added += ["ami", "nmi"] if standings.task == "sentences" else ["nmi"] if standings.about.examples else []
    keys = list(dict.fromkeys([ranking.measure, *added, "clusters_found", "noise", "seconds", "fitted"]))
    if {column.key for column in full.columns} & set(chosen.columns):
        keys = chosen.columns
    caption = score_meaning(ranking.measure, standings.about)
    (table,) = with_columns([Table(full.header, rows, caption, models)], keys)
    if len(models) == 1:
        return table
    gaps, form = ranking.on_these.rivals(models[0]).values(), f".{captions.digits(standings)}f"
    cells = [[Cell(""), Cell("")]]
    cells += [[number(abs(gap.difference), form), Cell(_IS_REAL.get(gap.decision, "yes"))] for gap in gaps]
    note = "A gap is real if the best is better, negligible if equivalent, and may be chance if undecided."
    at = len(table.header) if keys is chosen.columns else 3
    return replace(
        table,
        header=[*table.header[:at], "Gap to best", Column("Is it real?", note=note), *table.header[at:]],
        rows=[[*row[:at], *gap, *row[at:]] for row, gap in zip(table.rows, cells, strict=True)],
    )


def ranking_table(standings: Standings, ranking: Ranking) -> Table:
    table, models = ranking.table, ranking.models
    columns: Columns = [
        ("#", [number(at + 1, "d") for at in range(len(models))]),
        ("Model", [Cell(standings.title(model)) for model in models]),
        (Column(ranking.metric.title, ranking.measure), marked(ranking, models)),
    ]

    def add(key: str, title: str, cells: list[Cell]) -> None:
        columns.append((Column(title, key, _NOTES.get(key, ""), minor=key not in _MAJOR), cells))

    def numbers(values: "pd.Series[float]", form: str) -> list[Cell]:
        return [number(values[model], form) for model in models]

    add("rank", "Rank", [_rank(ranking.on_these, model) for model in models])
    if len(models) > 1 and not ranking.on_new.too_few:
        add("new_rank", "Rank, new corpora", [_rank(ranking.on_new, model) for model in models])
    if standings.is_count_free:
        add("clusters_found", "Clusters", numbers(table["clusters_found"], ".1f"))
        add("count_factor", "Off by", numbers(ranking.count_factor, ".2f"))
        add("noise", "Noise", numbers(table["noise"], ".0%"))
    if "start_nmi" in table and any(standings.about.models[model].is_given_start for model in models):
        add("start_nmi", "Start", numbers(table["start_nmi"], "z.3f"))
    for key, title in _other_scores(standings, ranking.measure, table).items():
        add(key, title, _best_in_bold(numbers(table[key], "z.3f"), standings.about.metrics[key].sign))
    if len(ranking.datasets) > 1:
        add("mean_rank", "Mean rank", _best_in_bold(numbers(table["mean_rank"], ".2f"), -1))
        add("best_on", "Best on", numbers(table["best_on"], ".0f"))
    add("seconds", "Seconds", numbers(table["seconds"], ".2f"))
    if any(releases := [standings.about.models[model].published for model in models]):
        add("fitted", "Run", [Cell(release or "yours") for release in releases])
    return marked_table(standings, columns, captions.means(standings, ranking), models)


def marked_table(
    standings: Standings, columns: Columns, caption: str, pipelines: Sequence[str], scale: float = 1
) -> Table:
    """A table of scores, whose caption explains the marks that it has."""
    if any(
        cell.value is not None and cell.text[0] in captions.MARKS.values()
        for _, cells in columns
        for cell in cells
    ):
        caption += f" {captions.marks_meaning(standings, scale)}"
    notes = [_BOLD, captions.decided_by(standings), captions.whose_runs(standings.about)]
    return Table.by_column(columns, caption=caption, pipelines=pipelines, notes=notes)


def left_out(standings: Standings, ranking: Ranking) -> str:
    sentences = []
    for reason in dict.fromkeys(ranking.left_out.values()):
        names = [standings.corpus_name(name) for name, why in ranking.left_out.items() if why == reason]
        sentences.append(f"Left out ({reason}): {listed(names)}.")
    return " ".join(sentences)


def groups_table(standings: Standings) -> Table:
    """Models × groups of corpora."""
    whole = standings.rankings[0]
    columns: Columns = [("Model", [Cell(standings.title(model)) for model in whole.models])]
    for title, group in standings.groups.items():
        cells = [
            replace(cell, text=f"{cell.text} ({group.models.index(model) + 1})")
            for model, cell in zip(whole.models, marked(group, whole.models), strict=True)
        ]
        columns.append(
            (
                Column(
                    f"{title[0].upper()}{title[1:]} ({len(group.datasets)})", note=MEANINGS.get(title, "")
                ),
                cells,
            )
        )
    caption = f"Mean {whole.metric.title} and rank in each group of corpora. A heading counts its corpora."
    return marked_table(standings, columns, caption, whole.models)


def corpora_table(standings: Standings) -> Table:
    """What each corpus is, as it was run."""
    left = standings.rankings[0].left_out if standings.rankings else standings.about.datasets
    names = sorted(standings.about.datasets, key=lambda name: name in left)
    abouts = [standings.about.datasets[name] for name in names]
    sizes = [
        (key.replace("_", " ").capitalize(), [number(getattr(about, key) or nan, ",.0f") for about in abouts])
        for key in ("topics", "documents", "training", "classes", "sentence_classes", "median_words")
        if any(getattr(about, key) for about in abouts)
    ]
    columns: Columns = [
        ("Corpus", [Cell(standings.corpus_title(name), corpora=[name]) for name in names]),
        ("Language", [Cell(about.language or standings.about.text.language) for about in abouts]),
        *sizes,
        ("Taken", [Cell("sample" if about.is_sample else "whole") for about in abouts]),
        ("Seeds", [number(about.seeds, "d") for about in abouts]),
        ("Ranked", [Cell("no" if name in left else "yes") for name in names]),
    ]
    caption = "The corpora as they were run. A sample is the same for every model and seed."
    return Table.by_column(columns, caption=caption, label=f"{standings.name}-data")


def corpus_table(standings: Standings, name: str) -> Table:
    corpus, beside = standings.corpora[name], unranked(standings, name)
    models, blanks = [*corpus.means.index, *corpus.missing], [Cell(BLANK)] * len(beside)
    means = corpus.means.reindex(models)
    columns: Columns = [
        ("Model", [*(Cell(standings.title(model)) for model in models), *map(Cell, beside)]),
        (standings.metric_name(name), on_corpus(standings, corpus, models, list(beside))),
        ("95% interval", [*map(interval, means["low"], means["high"]), *blanks]),
    ]
    for key, title in _other_scores(standings, corpus.about.metric, means).items():
        cells = [*map(number, means[key]), *(number(figures.get(key, nan)) for figures in beside.values())]
        sign, ceiling = standings.about.metrics[key].sign, _ceiling(len(models), list(beside))
        columns.append((Column(title, key), _best_in_bold(cells, sign, ceiling)))
    columns.append(
        (Column("Seconds", "seconds"), [*(number(time, ".2f") for time in means["seconds"]), *blanks])
    )
    return Table.by_column(columns, pipelines=[*models, *[""] * len(beside)])


def sweep_table(standings: Standings, sweep: SweepMeans) -> Table:
    rows = [
        [Cell(standings.title(str(model))), *map(number, means), number(sweep.oracle[str(model)])]
        for model, means in sweep.means.iterrows()
    ]
    caption = (
        f"Mean {sweep.metric_name} by the number of {sweep.count_name}. "
        "The oracle picks each corpus's best count by its score, which no user could do."
    )
    return Table(["Model", *sweep.means.columns, "Oracle"], rows, caption, list(sweep.means.index))


def marked(ranking: Ranking, models: Sequence[str]) -> list[Cell]:
    """The scores of these models, with their marks. A name that is not ranked gets a blank."""
    scores = ranking.table["score"]
    cells = [_marked(scores, ranking.on_these, model) if model in scores else Cell(BLANK) for model in models]
    return [replace(cell, bold=len(scores) > 1 and cell.value == scores.iloc[0]) for cell in cells]


def _marked(scores: "pd.Series[float]", decisions: Decisions, model: str) -> Cell:
    mark = captions.MARKS.get(decisions.against_best(model), "") if len(scores) > 1 else ""
    return Cell(f"{mark}{scores[model]:z.3f}", float(scores[model]))


def on_corpus(
    standings: Standings, corpus: CorpusStandings, models: Sequence[str], beside: Sequence[str]
) -> list[Cell]:
    """The scores of these models, and then those of the unranked rows with these titles."""
    figures = unranked(standings, corpus.name)
    scores, metric = corpus.means["score"], corpus.about.metric
    cells = [
        _marked(scores, corpus.decisions, model)
        if model in scores
        else Cell(corpus.missing.get(model, BLANK))
        for model in models
    ]
    cells += [number(figures.get(title, {}).get(metric, nan)) for title in beside]
    return _best_in_bold(cells, corpus.sign, _ceiling(len(models), beside))


def _ceiling(n_models: int, beside: Sequence[str]) -> int | None:
    """The oracle's row, which would always be the best."""
    return n_models + beside.index(_CEILING) if _CEILING in beside else None


def unranked(standings: Standings, name: str) -> dict[str, dict[str, float]]:
    """Figures that are shown beside a corpus's ranking but take no part in it."""
    published = standings.about.datasets[name].published
    figures = {f"{who} (published)": scores for who, scores in published.items()}
    ceiling = standings.rows[(standings.rows["dataset"] == name) & (standings.rows["model"] == ORACLE)]
    if len(ceiling):
        figures[_CEILING] = {metric: ceiling[metric].mean() for metric in standings.about.metrics}
    return figures


def _other_scores(standings: Standings, measure: str, table: pd.DataFrame) -> dict[str, str]:
    """Their titles. Of ROUGE's recall, precision and F, only the kind that ranks is shown."""
    return {
        name: metric.title.replace("ROUGE", "R")
        for name, metric in standings.about.metrics.items()
        if name != measure and table[name].notna().any()
        if name not in summaries.METRICS or name == summaries.metric_column(name.partition("_")[0], measure)
    }


def _best_in_bold(cells: list[Cell], sign: int, skipped: int | None = None) -> list[Cell]:
    merits = {
        at: sign * cell.value for at, cell in enumerate(cells) if cell.value is not None and at != skipped
    }
    best = max(merits.values()) if len(merits) > 1 else nan
    return [replace(cell, bold=merits.get(at) == best) for at, cell in enumerate(cells)]


def _rank(decisions: Decisions, model: str) -> Cell:
    best, worst = decisions.rank_interval(model)
    return Cell(str(best) if best == worst else f"{best}–{worst}", (best + worst) / 2)
