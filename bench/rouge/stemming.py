"""ROUGE-1.5.5's stemmer: WordNet's irregular forms, then a variant of Porter's algorithm."""

import re
from functools import cache
from importlib.resources import files

from nltk.stem.porter import PorterStemmer

# Porter's step 4 removes one suffix at most. ROUGE's makes three passes, so "environmental" loses two.
_STEP_4_PASSES = (
    re.compile("(al|ance|ence|er|ic|able|ible|ant|ement|ou|ism|ate|iti|ous|ive|ize)$"),
    re.compile("ment$"),
    re.compile("(ent|(?<=[st])ion)$"),
)


class _RougePorter(PorterStemmer):  # type: ignore[misc]
    def _step4(self, word: str) -> str:
        for suffixes in _STEP_4_PASSES:
            if (suffix := suffixes.search(word)) and self._measure(word[: suffix.start()]) > 1:
                word = word[: suffix.start()]
        return word


_PORTER = _RougePorter(PorterStemmer.MARTIN_EXTENSIONS)


@cache
def irregular_forms() -> dict[str, str]:
    """WordNet 2.0's exception lists. Their licence is beside the table and must go wherever it goes."""
    table = files("bench.rouge").joinpath("wordnet_exceptions.tsv").read_text(encoding="ascii")
    return dict(line.split("\t") for line in table.splitlines())


def perl_stem(word: str) -> str:
    """Short words are kept, and the base of an irregular form is not stemmed further."""
    if len(word) <= 3 or not word.isascii():
        return word
    return irregular_forms().get(word) or _PORTER.stem(word)
