"""What a form, a publisher or a mail server adds to the author's words.

To recur is not enough, since "Refund was approved." recurs too. A notice must also be worded like one.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from hashlib import sha256

LEAST_HOLDERS, LEAST_SHARE = 5, 0.002
FORM_HEADINGS, IN_FORMS = 3, 0.9  # a form has this many; this share of a heading's documents are forms

# Every match of the patterns below holds one of these. Most texts have none, which is far quicker to see.
_SIGN_OF_NOTICE = re.compile(
    r"©|mail|me[ns]sa|communication|recipient|in error|do not|print|unsubscribe|registered|follow us|visit"
    r"|views|nachricht|correo|courriel|bericht"
)
_SIGN_OF_HEADING = re.compile(r"[#*:–—-]")
_SIGN_OF_COPYRIGHT = re.compile(r"[©(]|Copyright|Published by|All [Rr]ights")

_NOTICE = re.compile(
    r"(?i)^© ?\d{4}"
    r"|\b(?:(?:this|the information in this) (?:e-?mail|message|communication)\b.{0,90}\b(?:confidential"
    r"|privileged|intended (?:solely|only)|originated (?:from )?outside|been (?:scanned|checked) (?:for|by))"
    r"|not the intended recipient|you (?:have )?received? this \S+ in error|do not (?:click|reply to this)"
    r"|(?:environment|think) before (?:you )?print|to unsubscribe\b.{0,60}\b(?:click|visit|reply|here)"
    r"|registered (?:office:|in england)|follow us on|^visit (?:our|us)|views\b.{0,60}\bnecessarily"
    r"|(?:diese|cet?|est[ae]|quest[ao]|dit|deze) (?:e-?mail|nachricht|me[ns]sa\w+|correo|courriel|bericht)\b"
    r".{0,90}\b(?:vertraulich|confiden|riservat|vertrouwelijk))"
)
# The words of the sentences that follow a notice's first, or the rest of a sentence on the next line.
_LEGAL = re.compile(
    r"^[a-zß-ÿ]|(?i:\b(?:(?:delete|destroy) (?:it|this|all)|notify|the sender|recipient|addressee|prohibited"
    r"|unauthori|disclos|liab|viruses|this (?:e-?mail|message)|destinata|empfänger|absender|adressat|unbefugt"
    r"|expéditeur|remitente|if you (?:have|are)))"
)
_PERSONAL = re.compile(r"(?i)\b(?:i|my|me|ich|meine?|je|mon|ma|mi)\b")
_BOUNDARY = re.compile(r"(\n\s*|(?<=[.!?])[ \t]+|(?<=[。！？]))")
_LABEL = (
    r"(?!(?i:error|warn|fatal|info\b|debug|caused|from:|to:))"
    r"[A-ZÀ-ÞА-Я](?:[a-zß-žа-я]+|[A-ZÀ-ÞА-Я]+)(?:[ /,&'-]{1,3}\w+)"
)
_HEADING = re.compile(
    rf"^(?:#{{1,6}} |\*\*){_LABEL}{{0,8}}[:?*]*$"
    rf"|(?:^|(?<=[.!?;] ))\*{{0,2}}{_LABEL}{{0,4}}?\**(?: ?:\**| [–—-])(?: +|$)",
    re.MULTILINE,
)
# The rest of a sentence of names and a licence's words.
_HOLDER = (
    r"(?: (?:[^\sa-z]\S*|all|rights|reserved|by|the|authors?|of|and|for|on|behalf|published|under|exclusive"
    r"|licen[cs]ee?|to|part|is|an|open|access|article|et|al|trading|as)[.,;]?)"
)
_COPYRIGHT = re.compile(
    r"(?:^(?<!:\n)|(?<=[.!?] )|(?<=\.)(?=©))(?:Crown )?"
    r"(?:(?:Copyright:? )?©|(?:Copyright(?: \([cC]\))?|\([cC]\)) (?=\d{4})"
    r"|Published by(?= Elsevier)|All [Rr]ights(?= [Rr]eserved))(?:\d{4}[.,]?)?"
    rf"(?:{_HOLDER}{{1,24}}?(?<=\w\w\.|\.\w\.|.\)\.)(?= |$)|{_HOLDER}{{1,5}}$)"
    rf"(?:(?= (?:All [Rr]ights|Published|This is an open|Licensee)\b){_HOLDER}{{1,24}}?(?:(?<=\.)(?= )|$))*"
    r"|\(Psyc\w+ Database Record [^\n]{0,60}reserved\)",
    re.MULTILINE,
)
_MISSING = (
    r"no (?:abstract|description|text|content|comments?|response|answer|summary|body)(?: (?:is )?"
    r"(?:available|provided|given))?|(?:abstract |description )?not available|this \w+ was deleted"
    r"|n[/.]?a|none|null|nil|nan|tbd|not applicable|k\. ?a|keine angabe|sin comentarios"
)
_GONE = r"(?:deleted|removed)(?: by \w+)?|\w+ omitted|empty|blank|(?:\w+ )?unavailable|gelöscht|supprimé"
# Without brackets, words stand for missing text only if they are all that there is.
_PLACEHOLDER = re.compile(
    rf"(?im)\A[\W_]*(?:{_MISSING})[\W_]*\Z|^ *[\[(<_](?:{_MISSING}|{_GONE})\.?[\])>_] *$"
)


def boilerplate_digest(entry: str) -> str:
    """What is stored of a piece of boilerplate. Files of formats 1 and 2 hold such entries in clear."""
    return sha256(entry.encode()).hexdigest()[:32]


@lru_cache(maxsize=10_000)
def _digest(piece: str, kind: str = "") -> str:
    """Pieces are equal whatever their case, punctuation and numbers."""
    words = re.findall(r"\w+", re.sub(r"\b\w*\d\w*", "0", piece.casefold()))
    return boilerplate_digest(kind + " ".join(words))


def _frequent(pieces: Iterable[Iterable[str]], documents: int) -> dict[str, int]:
    least = max(min(LEAST_HOLDERS, max(3, documents // 2)), LEAST_SHARE * documents)
    counts = Counter(piece for held in pieces for piece in set(held))
    return {piece: count for piece, count in counts.items() if count >= least}


def find_notices(texts: Sequence[str]) -> set[str]:
    """Recurring sentences such as disclaimers and warnings."""
    possible = {text for text in texts if _SIGN_OF_NOTICE.search(text.lower())}
    return set(_frequent(map(_notices, possible), len(texts)))


def _notices(text: str) -> Iterable[str]:
    in_notice = False
    for piece in _BOUNDARY.split(text)[::2]:
        is_worded = _NOTICE.search(piece) or (in_notice and _LEGAL.search(piece))
        if in_notice := bool(is_worded and not _PERSONAL.search(piece)):
            yield _digest(piece)


def without_notices(text: str, known: Collection[str]) -> str:
    parts = _BOUNDARY.split(text) if known else [text]
    return "".join(part for part in parts if not known or _digest(part) not in known)


def find_headings(texts: Sequence[str]) -> set[str]:
    """Labels that recur together. One that is repeated within a document is a speaker's, or a log's."""
    possible = set(filter(_SIGN_OF_HEADING.search, texts))
    counts = (Counter(_digest(label, "#") for label in _HEADING.findall(text)) for text in possible)
    documents = [{label for label, count in counted.items() if count == 1} for counted in counts]
    frequent = _frequent(documents, len(texts))
    forms = (labels for labels in documents if len(labels & frequent.keys()) >= FORM_HEADINGS)
    return {
        label for label, count in _frequent(forms, len(texts)).items() if count >= IN_FORMS * frequent[label]
    }


def without_headings(text: str, known: Collection[str]) -> str:
    if not known or sum(_digest(label, "#") in known for label in _HEADING.findall(text)) < 2:
        return text
    return _HEADING.sub(lambda label: "" if _digest(label[0], "#") in known else label[0], text)


def without_copyright(text: str) -> str:
    return _COPYRIGHT.sub("", text) if _SIGN_OF_COPYRIGHT.search(text) else text


def without_placeholders(text: str) -> str:
    return _PLACEHOLDER.sub("", text)
