"""From the SGML of a news agency's article to plain paragraphs."""

import html
import re

from ._documents import paragraphs

_NOT_PROSE = re.compile(r"<(ANNOTATION|TABLE)>.*?</\1>", re.DOTALL)
# Tags, the typesetter's end-of-line codes, ruled lines, and the tab that indents a paragraph.
_BREAK = re.compile(r"</?[A-Z_]+(?: [^<>\n]*)?>|&Q[LCR];|[-_]{4,}|\n\t")
# Some articles have no paragraph marks, and a quotation that runs on is opened twice but closed once. A
# splitter then pairs the wrong marks and keeps pages as one sentence, unless quotations stand apart.
_QUOTATION_EDGE = re.compile(
    r"\s(?:(?<=[\sa-z\d][a-z\d]{2}[.?!]\s)\s*(?=``[A-Z])|(?<=[a-z\d]\.''\s)\s*(?=[A-Z`]))"
)
_TYPESETTING = re.compile(r"&(?:UR|LR|HT|Cx\w\w);")

_PLACE = r"(?:Mc)?[A-Z][A-Z.'-]+(?: [A-Z][A-Z.'-]+)*(?:, ?[A-Z][\w.'-]*(?: \w[\w.'-]*){0,3}){0,3}"
_DATELINE = re.compile(rf"^{_PLACE} ?(?:--|-(?= )) ?")
_AGENCY_DATELINE = re.compile(r"^[A-Z].{0,60}?\((?i:AP|Xinhua)\b[^()]{0,15}?\)? ?[-_]+ ?")

_FOR_EDITORS = re.compile(
    r"\W*|nn|ENDIT|[X ]+(?:END OF STORY)?|NYT-[\d-]+ \w+|On the Net:"
    r"|\([^a-z]*OPTIONAL[^a-z]*\)|\(?(?i:eds?|editors?|attention editors)\.?[:,] .*"
    r"|Story Filed By .*|For Use By Clients of .*"
)
# An update to a story ends by pointing into the version before: "The vote, 3rd graf pvs".
_PICKUP = re.compile(
    r"""(^|(?<=[.!?] )|(?<=[.!?]" ))(?:[^.!?]|(?<=[A-Z])\.){1,50}, """
    r"(?:pick ?up )?(?:\d+\w\w graf|graf \d+|\d+\w\w pvs)[^.]{0,30}$"
)


def element(name: str, sgml: str) -> str:
    """The content of every element of this name. No parser accepts these files, with their own entities."""
    return "\n<P>\n".join(re.findall(rf"<{name}>(.*?)</{name}>", sgml, re.DOTALL | re.IGNORECASE))


def article_text(sgml: str) -> str:
    """The body, or the caption of an article that is only a picture, without datelines or editors' notes."""
    body = element("TEXT", sgml).strip() or element("GRAPHIC", sgml)
    kept = [
        _without_pickup(plain(part))
        for paragraph in _BREAK.split(_NOT_PROSE.sub("<P>", body))
        if not _FOR_EDITORS.fullmatch(plain(paragraph))
        for part in _QUOTATION_EDGE.split(paragraph)
    ]
    # Without an agency's name, only its place at the very start tells a dateline from "NASA -- which".
    return _DATELINE.sub("", paragraphs(_AGENCY_DATELINE.sub("", part) for part in kept))


def plain(text: str) -> str:
    """One line, with entities resolved and ordinary quote marks and dashes."""
    text = html.unescape(_TYPESETTING.sub(" ", text))
    text = text.replace("'''", "'\"").replace("``", '"').replace("''", '"').replace("`", "'")
    return " ".join("--" if word == "_" else word for word in text.split())


def _without_pickup(paragraph: str) -> str:
    return _PICKUP.sub("", paragraph) if "graf" in paragraph or "pvs" in paragraph else paragraph
