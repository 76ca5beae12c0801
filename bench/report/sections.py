"""What the leaderboard says, and in which order."""

from collections.abc import Iterator
from typing import Any

from bench.report import tables
from bench.report.blocks import Block, Bullets, Command, Heading, Paragraph, listed
from bench.report.standings import Standings
from bench.report.sweeps import sweeps
from bench.report.verdict import corpora, verdict
from bench.stats.ranks import nemenyi_distance, units_needed

CORPORA_PER_TABLE = 6
TASK_TITLES = {"clustering": "Clustering", "summarization": "Summarization"}


def brief(tasks: list[Standings], width: int) -> Iterator[Block]:
    """For the terminal, where the end is what stays in view."""
    for standings in tasks:
        yield Heading(f"{TASK_TITLES[standings.task]}: per corpus")
        yield from _overview(standings, max(1, (width - 14) // 16))
        yield from _trouble(standings, 2)
        for ranking in standings.rankings[:1]:
            yield Heading(f"{TASK_TITLES[standings.task]}: leaderboard")
            yield tables.ranking_table(standings, ranking)
            yield from filter(None, [tables.planned_table(standings, ranking)])
        if standings.task == "summarization":
            yield Paragraph(_rouge(standings.about))
        yield Paragraph(verdict(standings))


def full(manifest: dict[str, Any], tasks: list[Standings]) -> Iterator[Block]:
    yield Heading(manifest["title"], 1)
    level = 2 + (len(tasks) > 1)
    for standings in tasks:
        if len(tasks) > 1:
            yield Heading(TASK_TITLES[standings.task])
        yield Paragraph(verdict(standings))
        yield from _rankings(standings, level)
        yield Heading("Per corpus", level)
        yield from _overview(standings, CORPORA_PER_TABLE)
        for name in standings.corpora:
            yield from _corpus(standings, name, level + 1)
        if found := sweeps(standings):
            yield Heading("Cluster counts", level)
            yield from (tables.sweep_table(standings, each) for each in found)
        yield from _trouble(standings, level)
        yield from _method(standings, level)
    yield Heading("To reproduce")
    yield Command(manifest["command"])
    versions = ", ".join(f"{name} {version}" for name, version in manifest["versions"].items())
    yield Paragraph(
        "Run on {system} ({processor}, {cores} cores)".format(**manifest["machine"]) + f" with {versions}."
    )


def _rankings(standings: Standings, level: int) -> Iterator[Block]:
    for ranking in standings.rankings:
        n, k = len(ranking.datasets), len(ranking.table)
        is_main = ranking is standings.rankings[0]
        yield Heading("Leaderboard" if is_main else f"{k} models on {corpora(n)}", level)
        yield tables.ranking_table(standings, ranking)
        yield from filter(None, [tables.planned_table(standings, ranking)])
        if ranking.friedman:
            chi2, _, f, p = ranking.friedman
            yield Paragraph(
                f"Friedman χ² = {chi2:.2f}; Iman–Davenport F({k - 1}, {(k - 1) * (n - 1)}) = {f:.2f}, "
                f"p = {p:.2g}. Nemenyi's critical difference of mean ranks, which no verdict here uses, "
                f"is {nemenyi_distance(n, k):.2f}."
            )
        if k > 1 and n > 1:
            needed = units_needed(k * (k - 1) // 2)
            too_few = Paragraph(f"Too few corpora to test all pairs: that needs {needed}.")
            yield tables.pairs_table(standings, ranking) if n >= needed else too_few


def _overview(standings: Standings, per_table: int) -> Iterator[Block]:
    names = list(standings.corpora)
    for start in range(0, len(names), per_table):
        yield tables.overview_table(standings, names[start : start + per_table])


def _corpus(standings: Standings, name: str, level: int) -> Iterator[Block]:
    about = standings.corpora[name].about
    units = {name: name for name in ("topics", "documents", "sentences", "classes")} | {"vocabulary": "terms"}
    sizes = [f"{about[key]:,} {unit}" for key, unit in units.items() if key in about]
    kind = (
        f" {'Query-focused' if about['query_focused'] else 'Generic'} summaries of {about['budget']}."
        if "budget" in about
        else ""
    )
    counts = f" Ranked at {about['n_clusters']} document and {about['n_topics']} word or sentence clusters."
    yield Heading(name + " (synthetic)" * about["synthetic"], level)
    yield Paragraph(" ".join([f"{about['title']}: {listed(sizes)}.{kind}{counts}", *about["notes"]]))
    yield tables.corpus_table(standings, name)


def _trouble(standings: Standings, level: int) -> Iterator[Block]:
    if table := tables.trouble_table(standings):
        yield Heading("Skipped and failed runs", level)
        yield table
    if excess := _excess_clusters(standings):
        yield Paragraph(
            f"{listed(excess)} gave more clusters than asked for, which raises NMI and purity; compare AMI."
        )
    if absent := standings.about["absent"]:
        yield Heading("Absent corpora", level)
        by_hand = {name: how for name, how in absent.items() if how}
        if downloadable := [name for name in absent if name not in by_hand]:
            yield Paragraph(f"{listed(downloadable)}. To fetch them and run them too:")
            yield Command(f"python -m bench --suite {standings.task} --download")
        if by_hand:
            yield Bullets([f"{name}: {how}" for name, how in by_hand.items()])


def _excess_clusters(standings: Standings) -> list[str]:
    if standings.task != "clustering":
        return []
    rows = standings.rows
    excess = (rows["clusters_found"] > rows["n_clusters"]).fillna(False)
    return [standings.title(model) for model in rows.loc[excess, "model"].unique()]


def _method(standings: Standings, level: int) -> Iterator[Block]:
    about, text = standings.about, standings.about["text"]
    yield Heading("Method", level)
    points = [
        f"Every model gets the same text: language {text['language']}, stop words "
        f"{'removed' if text['stop_words'] else 'kept'}, {'stemmed' if text['stem'] else 'not stemmed'}, "
        f"at most {text['max_terms']:,} terms, each in {text['min_documents']} or more documents.",
        "No model sees labels or reference summaries, and the ranked cluster counts were fixed in advance.",
        f"Seeds 0 to {about['seeds'] - 1}; a deterministic model runs once.",
        "A model is ranked on a corpus only if all of its runs there succeeded.",
    ]
    if standings.task == "clustering":
        points += [
            "NMI is normalised by the arithmetic mean of the two entropies.",
            "Accuracy is taken under the best one-to-one matching of clusters to classes.",
            "Intervals and tests on one corpus come from a paired bootstrap of both documents and seeds.",
        ]
    else:
        points += [
            _rouge(about),
            "On one corpus, intervals come from a bootstrap of topics, and tests from paired permutations.",
            "The oracle picks sentences greedily with the references in view. It is not ranked.",
        ]
    yield Bullets([*points, "Across corpora, each corpus counts once, with its seeds averaged."])
    yield Heading("Credit and terms", level)
    sources = [
        (name, f"{each['credit']} {each['terms']}".strip()) for name, each in about["datasets"].items()
    ]
    sources += [(each["title"], each["citation"]) for each in about["models"].values()]
    yield Bullets([f"{name}: {source}" for name, source in sources if source] or ["None is recorded."])


def _rouge(about: dict[str, Any]) -> str:
    mode, stem = about["rouge"]["mode"], about["rouge"]["stem"]
    rules = {"perl": "ROUGE-1.5.5's rules", "unicode": "ROUGE-1.5.5's rules in any script"}.get(mode, mode)
    pooling = "the best reference counts" if mode == "rouge-score" else "references are pooled"
    budgets = listed([f"{each['budget']} on {name}" for name, each in about["datasets"].items()])
    stemming = "with stemming" if stem else "without stemming"
    return f"Scores follow {rules}, {stemming}; {pooling}. Texts are cut to {budgets}."
