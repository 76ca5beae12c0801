"""Sentence splitting."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

import sentencex

from bench.readers.decoding import encodable
from bench.text.settings import NO_LANGUAGE

# In characters.
LONG_SENTENCE = 600
LONG_PARAGRAPH = 100_000

# A blank line or a list bullet starts a paragraph. Any other line break is hard wrapping.
_BULLET = re.compile(r"\s*[-*•]\s")
_PAIRED = re.compile(r"""["'`“”„‘’«»「」()\[\]{}]""")


def split_sentences(text: str | Sequence[str], language: str = "en") -> list[str]:
    """The sentences of a text, each on one line. A list is taken as already split."""
    if isinstance(text, str):
        rules = "en" if language == NO_LANGUAGE else language
        parts = chain.from_iterable(map(_bounded, _paragraphs(encodable(text))))
        text = [sentence for part in parts for sentence in _segment(part, rules)]
    return [line for sentence in text if (line := " ".join(encodable(sentence).split()))]


def _bounded(paragraph: str) -> Iterator[str]:
    """Parts of limited length, because the splitter's time on unclosed quotations grows with its square."""
    start = 0
    while (limit := start + LONG_PARAGRAPH) < len(paragraph):
        cuts = (paragraph.rfind(mark, start, limit) + 1 for mark in (". ", "。", " "))
        end = next(filter(None, cuts), limit)
        yield paragraph[start:end]
        start = end
    yield paragraph[start:]


def _segment(paragraph: str, language: str) -> Iterator[str]:
    for sentence in sentencex.segment(language, paragraph):
        if len(sentence) <= LONG_SENTENCE:
            yield sentence
            continue
        # The splitter never breaks a quotation or bracket, so one stray mark can swallow a page.
        masked, end = _PAIRED.sub("_", sentence), 0
        for piece in sentencex.segment(language, masked):
            start, end = end, masked.index(piece, end) + len(piece)
            yield sentence[start:end]


def _paragraphs(text: str) -> list[str]:
    paragraphs: list[list[str]] = [[]]
    for line in text.splitlines():
        words = line.split()
        if not words or _BULLET.match(line):
            paragraphs.append([])
        paragraphs[-1].extend(words)
    return [" ".join(words) for words in paragraphs if words]
