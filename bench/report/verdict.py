"""The answer in three sentences: who is best and by how much, how sure that is, and how far it carries."""

from collections.abc import Iterator, Sequence
from math import inf
from textwrap import shorten

from bench.analysis.across import Ranking
from bench.analysis.coverage import INCOMPLETE
from bench.analysis.decisions import Answer
from bench.analysis.duels import nearest_rival
from bench.analysis.groups import language, split
from bench.analysis.outsiders import Outsider, outsiders
from bench.analysis.standings import Standings
from bench.report.captions import digits, what_was_seen
from bench.scoring import label_free
from bench.stats.decisions import BETTER, EQUIVALENT, UNDECIDED, WORSE
from bench.store.columns import FAILURES
from bench.wording import corpora, counted, listed

MOST_NAMED = 3
LONGEST_REASON = 200
TIE = 1e-10


def verdict(everything: Standings) -> str:
    standings = everything.main
    if not standings.rankings:
        return "No model has a complete result, so there is nothing to rank."
    ranking = standings.rankings[0]
    ahead = [_outsider(everything, other) for other in outsiders(everything)[:1] if other.lead > TIE]
    if len(ranking.models) == 1:
        (model,) = ranking.models
        score = f"{standings.title(model)} has {_score(ranking)} {_where(standings, ranking.datasets)}."
        return " ".join([score, *ahead])
    lead = _lead(standings, ranking, "Best in the table" if ahead else "Best")
    return " ".join([lead, _on_these(standings, ranking), *(ahead or [_on_new(ranking)])])


def remarks(everything: Standings) -> Iterator[str]:
    """What a reader of the verdict must also know, the most urgent first."""
    yield from _failures(everything)
    standings = everything.main
    yield from filter(None, [what_was_seen(standings.about)])
    for ranking in standings.rankings[:1]:
        yield from _by_language(standings, ranking)
        yield from _chosen(standings, ranking)
        yield from _not_ranked(everything, ranking)
        yield from _not_averaged(standings, ranking)
        yield from _published(standings)
        if ranking.measure in label_free.METRICS:
            yield f"{ranking.metric.title} uses no labels, and is only a rough guide. Read the clusters too."
    if excess := _excess_clusters(standings):
        yield f"{_names(standings, excess)} gave more clusters than asked for, which raises NMI; compare AMI."
    datasets = standings.about.datasets
    if once := [standings.corpus_name(name) for name, corpus in datasets.items() if corpus.seeds == 1]:
        where = "" if len(once) == len(datasets) else f" on {few(once)}"
        yield f"With one seed{where}, the variation between runs is unknown; add --seeds 5."


def absent(standings: Standings) -> Iterator[str]:
    missing = standings.about.absent
    if len(missing) == 1 and all(missing.values()):
        yield from (f"{name} is absent: {shorten(how, 2 * LONGEST_REASON)}" for name, how in missing.items())
    elif missing:
        public = sum(not how for how in missing.values())
        how = f"--download fetches {'them' if public == len(missing) > 1 else public}"
        yield f"Not on this machine: {corpora(len(missing))}; {how if public else 'the report says why'}."


def few(names: Sequence[str]) -> str:
    """As in "a, b and 5 more"."""
    if len(names) <= MOST_NAMED:
        return listed(names)
    return listed([*names[: MOST_NAMED - 1], f"{len(names) - MOST_NAMED + 1} more"])


def helps(decisions: Sequence[str]) -> str:
    """From the decision on a change to each model, as in "clearly helps 9 of 14 models, hurts none"."""
    helped = f"{decisions.count(BETTER)} of {counted(len(decisions), 'model')}"
    return f"clearly helps {helped}, hurts {decisions.count(WORSE) or 'none'}"


def _lead(standings: Standings, ranking: Ranking, best_where: str) -> str:
    (best, second, *_), rivals = ranking.models, ranking.on_these.rivals(ranking.models[0])
    if tied := [model for model, gap in rivals.items() if abs(gap.difference) < TIE]:
        return f"{best_where}: {_names(standings, [best, *tied])}, each with {_score(ranking)}."
    gap = _gap(standings, ranking, rivals[second], standings.title(second))
    return f"{best_where}: {standings.title(best)}, with {_score(ranking)}, {gap}."


def _gap(standings: Standings, ranking: Ranking, answer: Answer, rival: str) -> str:
    """As in "0.017 ahead of NMF (plausibly -0.019 to 0.053)"."""
    side = "ahead of" if ranking.metric.sign * answer.difference >= 0 else "behind"
    gap, form = answer if answer.difference >= 0 else answer.turned(), f"z.{digits(standings)}f"
    size = format(gap.difference, form)
    lowest, highest = ranking.metric.bounds
    widest = inf if lowest is None or highest is None else highest - lowest
    says_anything = gap.high - gap.low < widest  # false for NaN too
    interval = f" (plausibly {gap.low:{form}} to {gap.high:{form}})" if says_anything else ""
    return f"{size if float(size) else 'barely'} {side} {rival}{interval}"


def _on_these(standings: Standings, ranking: Ranking) -> str:
    if units := ranking.on_these.too_few:
        return f"There are too few {units} to tell its lead from chance."
    rivals = ranking.on_these.rivals(ranking.models[0])
    phrases = {
        BETTER: "it beats {} with 95% confidence",
        EQUIVALENT: f"it is within {standings.about.equivalent_within:g} of {{}}",
        UNDECIDED: "its lead over {} may be chance",
    }
    parts: list[str] = []
    for decision, phrase in phrases.items():
        if models := [model for model, gap in rivals.items() if gap.decision == decision]:
            count = f"{len(models)} more" if parts else _share(len(models), len(rivals))
            parts.append(phrase.format(_names(standings, models) if len(models) < MOST_NAMED else count))
    return f"O{_where(standings, ranking.datasets)[1:]}, {'; '.join(parts)}."


def _on_new(ranking: Ranking) -> str:
    if (n := len(ranking.datasets)) == 1:
        return "One corpus does not show how it would do on other text."
    if ranking.on_new.too_few:
        return f"But {n} corpora are too few to show how it would do on other text."
    decisions = [gap.decision for gap in ranking.on_new.rivals(ranking.models[0]).values()]
    if not (beaten := decisions.count(BETTER)):
        return "On new corpora like these, it is not shown to beat any other."
    return f"On new corpora like these, expect it to beat {_share(beaten, len(decisions))}."


def _outsider(standings: Standings, other: Outsider) -> str:
    title, where = standings.title(other.model), _where(standings, other.datasets, "just")
    scores = f"{other.score:.3f} against {other.rival_score:.3f} for {standings.title(other.rival)}"
    if other.finds_count:
        return f"But {title}, which chose its own clusters, is ahead by AMI (NMI less chance): {scores}."
    return f"But {title}, which has results {where}, is ahead there: {scores}."


def _failures(standings: Standings) -> Iterator[str]:
    failed = standings.every_row[standings.every_row["status"].isin(FAILURES)]
    if len(failed):
        models, reason = list(failed["model"].unique()), shorten(failed["reason"].iloc[0], LONGEST_REASON)
        who, where = _names(standings, models), few(list(failed["dataset"].unique()))
        yield f"{counted(len(failed), 'run')} failed, of {who}, on {where}. The first: {reason}"


def _by_language(standings: Standings, ranking: Ranking) -> Iterator[str]:
    groups = {title: standings.groups[title] for title in split(ranking.corpora, language)}
    scores = [group.table["score"] for group in groups.values()]
    if any(means[ranking.models[0]] != means.iloc[0] for means in scores):
        leaders = []
        for title, group in groups.items():
            n = len(group.datasets)
            where = standings.corpus_name(group.datasets[0]) if n == 1 else corpora(n)
            leaders.append(f"{standings.title(group.models[0])} in {title} ({where})")
        yield f"The best differs by language: {listed(leaders)}."


def _chosen(standings: Standings, ranking: Ranking) -> Iterator[str]:
    """The model that the user chose with --against, beside the one whose mean is nearest."""
    if not ((model := standings.about.against) and (rival := nearest_rival(standings))):
        return
    rivals = ranking.on_these.rivals(model)
    # The planned tests need fewer topics. Where all pairs are tested, a pair keeps its one interval.
    answer = ranking.on_these.planned.get(rival, rivals[rival]) if ranking.on_these.too_few else rivals[rival]
    word = {EQUIVALENT: "is negligible", UNDECIDED: "may be chance"}.get(answer.decision, "is real")
    gap = _gap(standings, ranking, answer, f"its nearest rival, {standings.title(rival)}")
    place = f"{ranking.models.index(model) + 1} of {len(ranking.models)}"
    yield f"{standings.title(model)} is number {place}, {gap}; that gap {word}."


def _not_ranked(standings: Standings, ranking: Ranking) -> Iterator[str]:
    found = outsiders(standings)
    if finders := [other for other in found if other.finds_count]:
        scores = few([f"{standings.title(other.model)} {other.score:.3f}" for other in finders])
        yield (
            f"Ranked apart, since they choose their own clusters, by AMI: {scores}. "
            f"The table's best AMI is {finders[0].rival_score:.3f}."
        )
    if partial := [other for other in found if not other.finds_count]:
        ahead = [other.model for other in partial if other.lead > TIE]
        there = f"{_names(standings, ahead)} would lead" if ahead else "none would lead"
        names = _names(standings, [other.model for other in partial])
        yield f"Not in the table, for lack of some corpora: {names}. Where they ran, {there}."
    rows, placed = standings.rows, {*ranking.models, *(other.model for other in found)}
    placed |= set(rows.loc[rows["status"].isin(FAILURES), "model"])  # those have a remark already
    if others := [model for model in standings.about.models if model not in placed]:
        reasons = rows.loc[rows["model"].isin(others) & (rows["status"] == "skipped"), "reason"]
        why = f" Skipped: {shorten(reasons.iloc[0], LONGEST_REASON)}" if len(reasons) else ""
        yield f"No result on these corpora: {_names(standings, others)}.{why}"


def _not_averaged(standings: Standings, ranking: Ranking) -> Iterator[str]:
    if not (names := [name for name in ranking.left_out if not standings.about.datasets[name].aside]):
        return
    incomplete = [standings.corpora[name] for name in names if ranking.left_out[name] == INCOMPLETE]
    lacking = [model for model in ranking.models if any(model not in c.means.index for c in incomplete)]
    why = "the report says why"
    if lacking and len(incomplete) == len(names):
        why = f"results of {_names(standings, lacking)} are missing there"
    yield f"The means leave out {corpora(len(names))}: {few(names)}; {why}."


def _published(standings: Standings) -> Iterator[str]:
    higher = []
    for name, corpus in standings.corpora.items():
        figures = [scores.get(corpus.about.metric) for scores in corpus.about.published.values()]
        theirs = max((figure for figure in figures if figure is not None), default=None)
        if theirs is not None and theirs > (ours := corpus.means["score"].max()):
            higher.append(f"{standings.corpus_name(name)} ({theirs:.3f} against {ours:.3f})")
    if higher:
        yield f"A published figure is higher than the best here on {few(higher)}."


def _excess_clusters(standings: Standings) -> list[str]:
    if standings.task != "clustering" or standings.is_count_free:
        return []
    rows = standings.rows
    return list(rows.loc[(rows["clusters_found"] > rows["n_clusters"]).fillna(False), "model"].unique())


def _score(ranking: Ranking) -> str:
    return f"{ranking.metric.title} {ranking.table['score'].iloc[0]:z.3f}"


def _where(standings: Standings, datasets: Sequence[str], word: str = "these") -> str:
    return (
        f"on {standings.corpus_name(datasets[0])}"
        if len(datasets) == 1
        else f"on {word} {len(datasets)} corpora"
    )


def _share(count: int, total: int) -> str:
    if total == 1:
        return "the other"
    return (
        f"{count} of the {total} others"
        if count < total
        else "both others"
        if total == 2
        else f"all {total} others"
    )


def _names(standings: Standings, models: Sequence[str]) -> str:
    return few([standings.title(model) for model in models])
