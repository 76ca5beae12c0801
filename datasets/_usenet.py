"""Reduces a Usenet post to what its author wrote for it."""

import re

# A signature repeats in every post by its author, and so gives the group away.
_LONGEST_SIGNATURE = 20
_LONGEST_UNMARKED_SIGNATURE = 8
_SIGNATURE_MARK = re.compile(r"\s*---?\s*")
_RULE = re.compile(r"[-=_*~+#/\\^<>]{10}")
_CONTACT = re.compile(r"\w@\w|\d{3}[-.) ]+\d{3}[-. ]\d{4}")

_QUOTED = re.compile(r"\s*(?:[>|:}]|#(?!include|define|if|else|endif)|[-=+*%\]]+ ?>|[A-Za-z]{1,8}>)")
_BORROWED = re.compile(
    r"""
      .?\s*In\ (?:article\b|a\ previous\ article|(?:message\ )?<) | Excerpts\ from\ netnews
    | \s*(?i:archive-name|article-i\.d\.|[\w-]+-archive-name|cc|date|distribution|followup-to|from|keywords
        |last-modified|lines|message-id|newsgroups|nntp-posting-host|organization|path|received|references
        |reply-to|sender|subject|summary|to|x-[\w-]+):\s
    | begin\ [0-7]{3}\ \S+$ | end$ | M(?=.*[#$%&*+<=>@\[\\\]^_`]|\S{20}|\S*\ {5})[\ -`]{12,62}$  # uuencoded
    | \S{50,}$  # other encodings
    """,
    re.VERBOSE,
)
_ATTRIBUTION_ENDS = ("writes", "writes:", "wrote:", "writes...", "writes :", "wrote :", "says...")
_ATTRIBUTION_VERB = re.compile(r"\b(?:writes|wrote|says|said|asks)\b")

_DOTTED = re.compile(r"[.@]\w")
_ADDRESS_OR_GROUP = re.compile(
    r"(?<!\S)\S+@\w\S*|(?<![a-z])(?:alt|comp|misc|rec|sci|soc|talk)(?:\.[a-z][\w-]*)+", re.IGNORECASE
)
_WORD = re.compile(r"[A-Za-z]{2}")


def own_words(post: str) -> str:
    """The body without quotations, signature, encoded files, e-mail addresses and newsgroup names."""
    lines = _without_signature(post.partition("\n\n")[2].rstrip().split("\n"))
    text = "\n".join(map(_own_part, lines))
    return "\n\n".join(filter(None, (paragraph.strip() for paragraph in text.split("\n\n"))))


def _own_part(line: str) -> str:
    line = line.rstrip()
    if not _WORD.search(line) or _QUOTED.match(line) or _BORROWED.match(line) or _is_attribution(line):
        return ""
    return (_ADDRESS_OR_GROUP.sub("", line) if _DOTTED.search(line) else line).strip()


def _is_attribution(line: str) -> bool:
    return line.endswith(_ATTRIBUTION_ENDS) or ("@" in line and bool(_ATTRIBUTION_VERB.search(line)))


def _without_signature(lines: list[str]) -> list[str]:
    """Cut at the customary "--"; failing that, at a ruled line or contact details near the end."""
    for row in _last_rows(lines, _LONGEST_SIGNATURE):
        if _SIGNATURE_MARK.fullmatch(lines[row]):
            return lines[:row]
    start = len(lines)  # of the paragraph being read, if that is near enough to the end
    for row in _last_rows(lines, _LONGEST_UNMARKED_SIGNATURE + 1):
        line = lines[row]
        if not line.strip():
            start = row
        elif line.startswith(">") or _is_attribution(line.rstrip()):
            start = len(lines)
        elif _RULE.search(line):
            return lines[:row]
        elif start < row and _CONTACT.search(line):
            return lines[:start]
    return lines


def _last_rows(lines: list[str], count: int) -> range:
    """At most ``count`` rows, all after the first line that the author wrote."""
    first = next((row for row, line in enumerate(lines) if _own_part(line)), len(lines))
    return range(max(first + 1, len(lines) - count), len(lines))
