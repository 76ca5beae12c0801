"""What each mode counts as a token."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from types import SimpleNamespace
from typing import Literal, get_args

import regex

from bench.contracts.errors import unknown

Mode = Literal["perl", "rouge-score", "unicode"]
MODES: tuple[Mode, ...] = get_args(Mode)

_ASCII_TOKEN = re.compile("[A-Za-z0-9]+")
_BY_CHARACTER = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNICODE_TOKEN = regex.compile(
    r"(?V1)[[\p{L}\p{N}]&&[SCRIPTS]]\p{M}*|(?:[[\p{L}\p{N}]--[SCRIPTS]]\p{M}*)+".replace(
        "SCRIPTS", _BY_CHARACTER
    )
)


def tokenize(text: str, *, stem: bool = True, mode: Mode = "perl") -> list[str]:
    """The tokens that a mode compares, in order."""
    require_mode(mode)
    if mode == "rouge-score":
        from rouge_score.tokenize import tokenize as their_tokenize

        return list(their_tokenize(text, SimpleNamespace(stem=_stemmer(mode)) if stem else None))
    if mode == "perl":
        # Lower-casing comes second: it would turn "İ" and the Kelvin sign into ASCII letters.
        words = [word.lower() for word in _ASCII_TOKEN.findall(text)]
    else:
        words = _UNICODE_TOKEN.findall(unicodedata.normalize("NFKC", text).casefold())
    return list(map(_stemmer(mode), words)) if stem else words


def require_mode(mode: str) -> None:
    if mode not in MODES:
        raise unknown("ROUGE mode", str(mode), MODES)


def mostly_not_ascii(text: str) -> bool:
    """Whether ASCII tokens would miss more than half of the text's letters and digits."""
    return not text.isascii() and 2 * sum(map(len, _ASCII_TOKEN.findall(text))) < sum(map(str.isalnum, text))


@cache
def _stemmer(mode: Mode) -> Callable[[str], str]:
    # NLTK takes seconds to import and tens of microseconds a word.
    from nltk.stem.porter import PorterStemmer

    from bench.rouge.stemming import perl_stem

    return lru_cache(maxsize=1 << 17)(PorterStemmer().stem if mode == "rouge-score" else perl_stem)
