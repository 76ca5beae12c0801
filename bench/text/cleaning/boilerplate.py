"""Lines and sentences that recur whatever a document is about.

A frequent piece is boilerplate if the documents that hold it say something else as well, and in that are no
more alike than any others. So copies and a subject's usual sentences stay. The problem in a form is as
independent of the name beside it, so a piece must also look like boilerplate, by its wording or its place.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from bench.text.cleaning.edit import Edit
from bench.text.tokens import stop_words, word_count
from bench.text.weights import idf

JUDGED_DOCUMENTS, COMPARED_DOCUMENTS, JUDGED_PIECES = 10_000, 200, 1000
LEAST_HOLDERS, LEAST_SHARE = 5, 0.002
TOGETHER = 0.8  # pieces form a block if this share of one's documents holds the others
LONGEST_BLOCK = 250  # in words; more is the document itself
MORE_ALIKE, NOISE = 1.5, 0.02  # a subject's documents exceed this multiple of the usual cosine, by this much
NEARLY_ALL, COMMON = 0.8, 0.1  # shares of the documents
LONG_BLOCK, PROSE = 10, 4  # in words

_FORMAL = re.compile(
    r"\b(?:confiden[tc]i[ae]l|privileged|recipient|addressee|unsubscribe|copyright|rights reserved|disclaimer"
    r"|registered (?:office|in)|originated|external (?:sender|e ?mail)|before printing|sent from|powered by"
    r"|follow us|visit (?:our|us)|do not (?:click|reply)|this (?:e ?mail|message)|vertraulich|destinata)"
)
_PERSONAL = re.compile(r"\b(?:i|my|me|ich|meine?|je|mon|ma|mi)\b")
_BOUNDARY = re.compile(r"(\n\s*|(?<=[.!?])[ \t]+|(?<=[。！？]))")
_WORD = re.compile(r"\w+")
_NUMBERED = re.compile(r"\b\w*\d\w*")
_TERM = r"[\u3040-\u9fff]|[^\W\d]{2,}"


@lru_cache(maxsize=10_000)
def _key(piece: str) -> str:
    """Pieces are equal whatever their case, punctuation and numbers."""
    return " ".join(_WORD.findall(_NUMBERED.sub("0", piece.casefold())))


def without_boilerplate(text: str, boilerplate: Collection[str]) -> Edit:
    parts = _BOUNDARY.split(text) if boilerplate else []
    found = [at for at in range(0, len(parts), 2) if _key(parts[at]) in boilerplate]
    removed = [parts[at] for at in found]
    for at in found:
        parts[at] = ""
    if not found or not _WORD.search(rest := "".join(parts)):
        return text, []
    return rest, removed


def find_boilerplate(texts: Sequence[str]) -> frozenset[str]:
    judged = [texts[at] for at in _spread(np.arange(len(texts)), JUDGED_DOCUMENTS)]
    pieces = (tuple(filter(None, map(_key, _BOUNDARY.split(text)[::2]))) for text in judged)
    documents = [each for each in dict.fromkeys(pieces) if len(each) > 1]
    least = max(min(LEAST_HOLDERS, max(3, len(texts) // 2)), LEAST_SHARE * len(documents))
    frequency = Counter(piece for each in documents for piece in dict.fromkeys(each))
    frequent = [
        piece
        for piece, count in frequency.most_common(JUDGED_PIECES)
        if count >= least and set(re.findall(_TERM, piece)) - stop_words("en")
    ]
    if not frequent:
        return frozenset()
    # Documents of one piece hold no boilerplate, but they count in how alike documents usually are.
    documents += dict.fromkeys((_key(text),) for text in judged if not _BOUNDARY.search(text.strip()))
    judge = _Judge(documents, frequent)
    for _ in range(2):  # a line that several signatures share stands out only when their others are gone
        for piece in frequent:
            judge.consider(piece)
    return frozenset(judge.found)


def _spread(rows: NDArray[np.intp], count: int) -> NDArray[np.intp]:
    return (
        rows if len(rows) <= count else np.sort(np.random.RandomState(0).choice(rows, count, replace=False))
    )


class _Judge:
    def __init__(self, documents: list[tuple[str, ...]], frequent: list[str]) -> None:
        self.found: set[str] = set()
        self._documents, self._frequent = documents, set(frequent)
        by_piece = CountVectorizer(analyzer=list, binary=True, dtype=np.float32)
        self._holds = csr_array(by_piece.fit_transform(documents))
        self._holders, self._column = self._holds.tocsc(), by_piece.vocabulary_
        self._pieces = by_piece.get_feature_names_out()
        by_term = CountVectorizer(token_pattern=_TERM, binary=True, dtype=np.float32)
        terms = csr_array(by_term.fit_transform(self._pieces))
        counts = self._holds @ terms
        spread = np.bincount(counts.indices, minlength=counts.shape[1])
        self._weights = csr_array(terms * (idf(counts) * (spread > 1)))
        self._is_left = np.ones(len(self._pieces), bool)
        self._others = _spread(np.arange(len(documents)), COMPARED_DOCUMENTS)

    def consider(self, piece: str) -> None:
        if piece in self.found:
            return
        column = self._column[piece]
        holders = self._holders.indices[self._holders.indptr[column] : self._holders.indptr[column + 1]]
        rows = _spread(holders.astype(np.intp), COMPARED_DOCUMENTS)
        in_block = (self._holds[rows].sum(axis=0) >= TOGETHER * len(rows)) & self._is_left
        if not self._looks_like_it(piece, set(self._pieces[in_block]), rows, len(holders)):
            return
        rests, others = (self._rests(each, self._is_left & ~in_block) for each in (rows, self._others))
        says_more = rests.shape[0] >= max(3, TOGETHER * len(rows))
        if says_more and _likeness(rests) <= MORE_ALIKE * _likeness(others) + NOISE:
            self.found.add(piece)
            self._is_left[column] = False

    def _looks_like_it(self, piece: str, block: set[str], rows: NDArray[np.intp], n_holders: int) -> bool:
        wording, share = "\n".join(block), n_holders / len(self._documents)
        if _FORMAL.search(wording) and not (_PERSONAL.search(wording) and len(block) == 1):
            return True
        if word_count(wording) > LONGEST_BLOCK or 3 * piece.split().count("0") >= word_count(piece):
            return False  # the second is such as "Error 404"
        if share >= NEARLY_ALL:
            return True
        documents = [self._documents[row] for row in rows]
        if (
            _PERSONAL.search(piece)
            or np.mean([self._trails(piece, each, block) for each in documents]) <= 0.5
        ):
            return False
        return word_count(wording) >= LONG_BLOCK or len(block) > 1 or share >= COMMON

    def _trails(self, piece: str, document: tuple[str, ...], block: set[str]) -> bool:
        """Whether it follows prose, and only a name or other frequent pieces follow it."""
        at = document.index(piece)
        above = (each for each in document[:at] if each not in block and each not in self.found)
        is_last = all(each in self._frequent or word_count(each) < PROSE for each in document[at + 1 :])
        return is_last and any(word_count(each) >= PROSE for each in above)

    def _rests(self, rows: NDArray[np.intp], is_counted: NDArray[np.bool_]) -> csr_array:
        """The documents that have terms in these pieces, at unit length."""
        rests = csr_array(csr_array(self._holds[rows] * is_counted) @ self._weights)
        return csr_array(normalize(rests))[np.flatnonzero(rests.sum(axis=1))]


def _likeness(rows: csr_array) -> float:
    """The mean cosine between two of these unit rows."""
    count = rows.shape[0]
    return float((np.square(rows.sum(axis=0)).sum() - count) / (count * (count - 1))) if count > 1 else 0.0
