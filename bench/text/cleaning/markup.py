"""HTML, lighter markup and addresses."""

import re
from html import unescape

from selectolax.lexbor import LexborHTMLParser

from bench.text.cleaning.edit import Edit

_BLOCKS = "p,div,li,tr,td,th,dt,dd,h1,h2,h3,h4,h5,h6,hr,pre,table,blockquote,title,section,header,footer"
_INLINE = "a,b,i,u,em,strong,span,font,br,img,ul,ol,tbody,thead,html,head,body,meta,link,center,wbr"
_KNOWN = frozenset(f"{_BLOCKS},{_INLINE}".split(","))
_WITHIN_WORDS = frozenset(["sub", "sup", "small", "big", "s", "mark", "code", "tt", "abbr", "ins", "del"])
_QUOTED = "blockquote[type=cite],.gmail_quote,.yahoo_quoted,.moz-cite-prefix"
_SIGNED = ".gmail_signature,.moz-signature"
_HIDDEN = '[style*="display:none" i],[style*="display: none" i]'
_CDATA = re.compile(r"<!\[CDATA\[((?:(?!<!\[CDATA).)*?)\]\]>", re.DOTALL)
# Outlook's style sheet, where a program dropped only the tags around it.
_OFFICE_STYLE = re.compile(
    r"(?:(?<![\w.\\])(?:[a-z]*\.Mso\w+(?:, *[a-z]*\.Mso\w+){0,9}|[vow]\\:\*|@font-face|@page \w+)"
    r"\s*\{[^{}]*\}"
    r"|\.shape \{behavior:[^{}]*\}|\bP \{margin-top:0;margin-bottom:0;\})\s*"
)
_CLOSING_TAG = re.compile(r"</([a-z][\w:-]*)\s*>", re.IGNORECASE)
# An opening tag alone, as in "how to centre a <div>", is as likely to be the subject.
_SIGN_OF_HTML = re.compile(
    r"</[a-z][\w:-]*\s*>|<(?:br|hr)\s*/?>|<p>\w\w|(?:<img|<meta|\A\s*<[a-z]\w*)\s+[\w:-]+=[^<>]*>"
    r"|<!doctype html",
    re.IGNORECASE,
)
_ANGLE = re.compile(r"<(?![!?])(?:/?([a-z][\w:-]*)(?:(\s+[\w:-]+=[^<>]*)|\s[^<>]*|/)?>)?", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]+>")
_ENTITY = re.compile(r"&(?:[a-zA-Z]\w{1,9}|#\d{2,7}|#x[\da-fA-F]{2,6});")

_BB = "b|i|u|s|url|color|size|font|code|list|quote|center|left|right|spoiler|email|table|tr|td"
# The group that matches is kept.
_LIGHT_MARKUP = re.compile(
    r"!\[[^\[\]\n]*\]\([^()\n]*\)|\[(?:cid|image):[^\[\]\n]*\]|\[img\][^\[\]]*\[/img\]"  # pictures
    r"|\[([^\[\]\n]+)\]\((?:[a-z]+:|www\.|[/#])[^()\n]*\)"  # Markdown
    r"|(?<![\w)])\*\*(?=\S)([^*\n]+)(?<=\S)\*\*|^```\w*[ \t]*$|^#{1,6} (?=\w)"
    r"|\[([^\[\]|\n]+)\|https?:[^\[\]\n]*\]|^h[1-6]\. |\[~[\w.:-]+\]"  # Jira
    r"|\{(?:color|code|noformat|quote|panel)(?::[^{}\n]*)?\}|![\w-]+\.(?:png|jpe?g|gif)(?:\|[^!\n]*)?!"
    r"|<!(?:here|channel)>|<[@#][A-Z\d]{6,}(?:\|[^<>\n]*)?>|<https?:[^<>|\s]*\|([^<>\n]*)>"  # Slack
    r"|\x1b\[[\d;]*m",  # a terminal's colours
    re.MULTILINE,
)
_BB_TAG = re.compile(rf"\[/?(?:{_BB})(?:=[^\[\]\n]*)?\]|\[\*\]", re.IGNORECASE)
_BB_END = re.compile(rf"\[/(?:{_BB})\]", re.IGNORECASE)
# A link of two words or with a label; [[x]] is as likely to be code.
_SIGN_OF_WIKI = re.compile(r"(?<![\w\])])\[\[[^\W\d]\w*[ |][\w ()|-]+\]\]|\{\{(?:[Cc]ite|Infobox) ")
_WIKI = re.compile(
    r"\{\{[^{}]*\}\}|\[\[(?:File|Image|Category):[^\[\]]*\]\]|\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]"
    r"|'{2,5}|^={2,6} ?([^=\n]+?) ?={2,6}$",
    re.MULTILINE,
)
WIKI_DEPTH = 4  # templates and links nest
# An address ends where a script without spaces begins.
_IN_URL = r"[^\s<>\"\u0e00-\u0eff\u3000-\ud7af\uff00-\uffef]"
_ADDRESS = re.compile(
    rf"<?(?:(?a:\b)(?:https?://|ftp://|www\.|mailto:|data:\w+/){_IN_URL}*(?={_IN_URL})[\w/=#]"
    r"|(?a:(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}))>?",
    re.IGNORECASE,
)


def without_html(text: str) -> Edit:
    """A quoted reply and a signature get the marks that they have in plain mail."""
    removed: list[str] = []
    if "]]>" in text and (_CDATA.fullmatch(text.strip()) or "</" in text) and _CDATA.search(text):
        removed.append("<![CDATA[")  # to a parser of HTML, it is a comment
        text = _CDATA.sub(r"\1", text)
    for _ in range(3):  # an export may have escaped the markup
        if "<" in text and _SIGN_OF_HTML.search(text):
            removed += _TAG.findall(text)[:1]
            text = _shown(text)
            if not re.search(r"(?m)^\s*<(?:p|div|html|span|table)\b", text):
                break  # markup that it shows within a sentence is its subject
        if "&" in text and (known := [each for each in _ENTITY.findall(text) if unescape(each) != each]):
            removed += known[:1]
            text = _ENTITY.sub(lambda found: unescape(found[0]), text)
    if "{" in text and any(sign in text for sign in (".Mso", "#VML", "P {margin-top:0;")):
        removed += _OFFICE_STYLE.findall(text)
        text = _OFFICE_STYLE.sub("", text)
    return (text.replace("\xa0", " ") if removed else text), removed


def _shown(html: str) -> str:
    tags = _KNOWN | {name.lower() for name in _CLOSING_TAG.findall(html)}

    def unless_tag(found: re.Match[str]) -> str:
        """So that List<String> and <ann@example.com> stay."""
        if (name := (found[1] or "").lower()) not in tags and not found[2]:
            return f"&lt;{found[0][1:]}"
        return found[0] if name in _KNOWN or name in _WITHIN_WORDS else f"\n{found[0]}"

    tree = LexborHTMLParser(_ANGLE.sub(unless_tag, html))
    tree.strip_tags(["script", "style", "template", "xml"], recursive=True)
    for node in reversed(tree.css(_HIDDEN)):
        if node.tag not in ("html", "body"):  # a script shows these later
            node.remove()
    for node in tree.css(_SIGNED):
        node.insert_before("\n--\n")
    for node in tree.css("br"):
        node.insert_after("\n")
    for node in tree.css(_BLOCKS):
        node.insert_before("\n\n")
        node.insert_after("\n\n")
    for node in reversed(tree.css(_QUOTED)):  # inner ones first
        node.replace_with(
            "".join(f"\n> {line.strip()}" for line in node.text().split("\n") if line.strip()) + "\n"
        )
    return tree.root.text() if tree.root else ""


def without_light_markup(text: str) -> Edit:
    """Markdown, BBCode, and the markup of Jira, Slack and MediaWiki."""
    removed = [found[0] for found in _LIGHT_MARKUP.finditer(text)]
    if removed:
        text = _LIGHT_MARKUP.sub(_kept_group, text)
    if "[/" in text and _BB_END.search(text):  # without one, [i] is an index
        removed += _BB_TAG.findall(text)
        text = _BB_TAG.sub(" ", text)
    if ("[[" in text or "{{" in text) and _SIGN_OF_WIKI.search(text):
        removed += [found[0] for found in _WIKI.finditer(text)]
        for _ in range(WIKI_DEPTH):
            text = _WIKI.sub(_kept_group, text)
    return text, removed


def _kept_group(found: re.Match[str]) -> str:
    return found[found.lastindex] if found.lastindex else ""


def without_addresses(text: str) -> Edit:
    """Those of the web and of e-mail."""
    if not any(sign in text for sign in ("@", ":/", "www.", "WWW.", "data:")):
        return text, []
    removed = _ADDRESS.findall(text)
    return (_ADDRESS.sub("", text) if removed else text), removed
