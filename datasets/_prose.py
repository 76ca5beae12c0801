"""The running text of a docstring, without its code and markup."""

import re
from collections.abc import Iterator

from ._documents import one_line

# A NumPy-style heading. What follows is prose only under "Notes".
_HEADING = re.compile(r"^(\w[\w ]*):?\n[-=]{3,} *$", re.MULTILINE)
# The start of a doctest, directive, field list or table, or a line that introduces one.
_NOT_PROSE = re.compile(
    r"\s*(?:>>>|\.\. |[:@]\w[^`:]*:(?!`)|[-=+]{3}|\||\[\w+\]|\w+ : "
    r"|(?i:examples?|usage|references?|see also):*$)"
)
_BULLET = re.compile(r"^ *(?:[-*]|\d[.)]) ", re.MULTILINE)
_LINK_TARGET = re.compile(r"\s*<[^<>`]*>(?=`)")
_LITERAL = re.compile(r"(?::([\w:]+):)?`+([^`]*)`+_*")
_NAME_OR_WORDS = re.compile(r"[A-Za-z_][\w' -]*")
_REMAINS = re.compile(
    r"""
      \w+://\S+ | \S+@\S+                        # addresses
    | \[[\w-]+\]_?                               # citations
    | %\(\w+\)s | \{+\w*\}+                      # templates
    | \b(?!e\.g\b|i\.e\b)[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+  # dotted names, which give the label away
    | \\\w+ | \*+ | `+ | >>>.* | -{3,}
    """,
    re.VERBOSE,
)
_LEFT_HANGING = re.compile(r" ?\([ ,;]*\)|,? (?=[.,;:](?: |$))")
_WORD = re.compile(r"[(\"']?[A-Za-z][A-Za-z'-]*[)\"'.,;:?!]*")
_LEAST_SHARE_OF_WORDS = 0.75


def prose(docstring: str) -> list[str]:
    """The paragraphs of the description and the notes."""
    description, *rest = _HEADING.split(docstring)
    notes = [body for heading, body in zip(rest[::2], rest[1::2], strict=True) if heading == "Notes"]
    found = (_plain(block) for section in (description, *notes) for block in _blocks(section))
    return [paragraph for paragraph in found if _reads_as_text(paragraph)]


def _blocks(section: str) -> Iterator[str]:
    """Paragraphs and list items, up to where they stop being prose. Indented ones are code or directives."""
    for block in re.split(r"\n\s*\n", section.strip("\n")):
        if block[:1].isspace():
            continue
        lines = []
        for line in block.split("\n"):
            if _NOT_PROSE.match(line):
                break
            lines.append(line)
            if line.endswith("::"):
                break
        yield from _BULLET.split("\n".join(lines))


def _plain(text: str) -> str:
    text = _LITERAL.sub(_unless_code, _LINK_TARGET.sub("", one_line(text))).replace("::", ":")
    return _LEFT_HANGING.sub("", one_line(_REMAINS.sub("", text))).strip()


def _unless_code(literal: re.Match[str]) -> str:
    role, content = literal.groups()
    return content if role != "math" and _NAME_OR_WORDS.fullmatch(content) else ""


def _reads_as_text(paragraph: str) -> bool:
    tokens = paragraph.split()
    words = sum(1 for token in tokens if _WORD.fullmatch(token))
    return words >= max(3, _LEAST_SHARE_OF_WORDS * len(tokens))
