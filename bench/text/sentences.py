"""Sentence splitting."""

import re
from collections.abc import Iterator, Sequence

import sentencex

from bench.text.settings import NO_LANGUAGE

LONG_SENTENCE = 600  # characters

# A blank line or a list bullet starts a paragraph. Any other line break is hard wrapping.
_BULLET = re.compile(r"\s*[-*•]\s")
_PAIRED = re.compile(r"""["'`“”„‘’«»「」()\[\]{}]""")
_SURROGATE = re.compile("[\ud800-\udfff]")


def split_sentences(text: str | Sequence[str], language: str = "en") -> list[str]:
    """The sentences of a text, each on one line. A list is taken as already split."""
    if isinstance(text, str):
        rules = "en" if language == NO_LANGUAGE else language
        text = [
            sentence for paragraph in _paragraphs(encodable(text)) for sentence in _segment(paragraph, rules)
        ]
    return [line for sentence in text if (line := " ".join(encodable(sentence).split()))]


def encodable(text: str) -> str:
    """The text without lone surrogates, which neither the splitter nor UTF-8 accepts."""
    return text if text.isascii() else _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", text)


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
