"""The numbers of Perl ROUGE-1.5.5 (Lin, 2004), without Perl. Importing this loads no heavy library."""

from bench.rouge.scorer import Score, Scorer, score
from bench.rouge.tokens import MODES, Mode, tokenize

__all__ = ["MODES", "Mode", "Score", "Scorer", "score", "tokenize"]
