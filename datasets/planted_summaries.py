"""Generated topics to summarize, in which the facts that matter recur across documents.

A fact is a phrase of made-up words, never repeated exactly. Documents mix facts with digressions, which
repeat within one document only, and references retell the weightiest facts. Like the generated corpora for
clustering, the text depends only on ``Random.random`` and basic arithmetic.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from bench.contracts import Budget, Topic, TopicSet

from ._generation import generated, made_up_words, pick, weighted, zipf

_TOPICS = 8
_DOCUMENTS = 8
_SENTENCES = range(12, 21)
_REFERENCES = 4
_BUDGET = Budget(80)

_BACKGROUND_WORDS = 400
_THEMES = 4
_WORDS_PER_THEME = 50
_FACTS = 28
_WORDS_PER_FACT = range(6, 10)
_REWORDED = 0.25  # the share of a fact's words that a retelling replaces


class _Fact(NamedTuple):
    words: Sequence[str]
    theme: int
    weight: float


@generated("planted-summaries", task="summarization", title="Generated topics for generic summaries")
def planted_summaries() -> TopicSet:
    return _generate(seed=1, with_query=False)


@generated("planted-queries", task="summarization", title="Generated topics for query-focused summaries")
def planted_queries() -> TopicSet:
    return _generate(seed=2, with_query=True)


def _generate(*, seed: int, with_query: bool) -> TopicSet:
    random = Random(seed)
    topics = [_Writer(random).topic(f"topic-{n}", with_query=with_query) for n in range(1, _TOPICS + 1)]
    return TopicSet(topics=topics, budget=_BUDGET)


class _Writer:
    """The words and facts of one topic, and the texts that are made of them."""

    def __init__(self, random: Random) -> None:
        self._uniform = uniform = random.random
        words = made_up_words(uniform, _BACKGROUND_WORDS + _THEMES * _WORDS_PER_THEME)
        self._background = zipf(uniform, words[:_BACKGROUND_WORDS])
        themes = [words[_BACKGROUND_WORDS + theme :: _THEMES] for theme in range(_THEMES)]
        self._facts = [
            _Fact(self._phrase(themes[rank % _THEMES]), rank % _THEMES, 1 / (rank + 3))
            for rank in range(_FACTS)
        ]

    def topic(self, name: str, *, with_query: bool) -> Topic:
        # The query asks about the two lighter themes, so that ignoring it costs.
        facts = [fact for fact in self._facts if not with_query or fact.theme >= _THEMES - 2]
        query = [pick(self._uniform, fact.words) for fact in facts[:8]]
        return Topic(
            id=name,
            documents=[self._document() for _ in range(_DOCUMENTS)],
            references=[self._reference(facts) for _ in range(_REFERENCES)],
            query=" ".join(query).capitalize() + "?" if with_query else None,
        )

    def _document(self) -> list[str]:
        angle = pick(self._uniform, range(_THEMES))
        facts = self._facts.copy()
        aside = made_up_words(self._uniform, 25)
        sentences = []
        for position in range(pick(self._uniform, _SENTENCES)):
            # As in news, facts thin out towards the end.
            if self._uniform() < 0.75 - 0.03 * position:
                weights = [fact.weight * (3 if fact.theme == angle else 1) for fact in facts]
                words = self._take(facts, weights)
            else:
                words = self._phrase(aside)
            sentences.append(self._retell(words, padding=range(6)))
        return sentences

    def _reference(self, facts: Sequence[_Fact]) -> list[str]:
        untold = list(facts)
        sentences: list[str] = []
        while sum(map(_BUDGET.cost, sentences)) < _BUDGET.limit and untold:
            words = self._take(untold, [fact.weight * fact.weight for fact in untold])
            sentences.append(self._retell(words, padding=range(3)))
        return sentences

    def _take(self, facts: list[_Fact], weights: Sequence[float]) -> Sequence[str]:
        return facts.pop(weighted(self._uniform, range(len(facts)), weights)()).words

    def _phrase(self, words: Sequence[str]) -> list[str]:
        return [pick(self._uniform, words) for _ in range(pick(self._uniform, _WORDS_PER_FACT))]

    def _retell(self, words: Sequence[str], *, padding: range) -> str:
        before, after = ([self._background() for _ in range(pick(self._uniform, padding))] for _ in range(2))
        kept = [self._background() if self._uniform() < _REWORDED else word for word in words]
        return " ".join([*before, *kept, *after]).capitalize() + "."
