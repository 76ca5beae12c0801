"""Exceptions that carry a message for the user instead of a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches

FAILED_RUN, BAD_INPUT, REGRESSION, INTERRUPTED = 1, 2, 3, 130  # exit statuses
WITHOUT_LABELS = "Data without labels is for the cluster command, or with --clusters N for a comparison."


class InputError(ValueError):
    """Bad usage or bad data. The command line prints the message and exits with status 2."""


class NoLabels(InputError):
    """Labels were wanted, and the data has nothing that could be them."""


class NoEncoder(InputError):
    """A built-in encoder could not be downloaded. Its name is in ``features``."""

    def __init__(self, message: str, features: str) -> None:
        super().__init__(message)
        self.features = features


class ModelFailed(Exception):
    """The one model of a command failed. The command line exits with status 1."""


class Skip(Exception):
    """Raised by a model that cannot run on a problem. The message becomes the row's reason."""


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a mistyped name, with the nearest known one."""
    names = sorted(known)
    nearest = get_close_matches(name.lower(), names, n=1, cutoff=0.5)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return InputError(f"Unknown {kind} {name!r}.{hint} Known: {', '.join(names) or 'none'}.")


def require_name(name: object, decorator: str) -> None:
    if not isinstance(name, str) or not name.strip() or "," in name:
        raise TypeError(f'The decorator needs a name without commas, as in @{decorator}("mine").')
