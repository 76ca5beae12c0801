"""Light markup and addresses."""

import re

# Code in Markdown or Jira. What looks like markup within it is its content.
CODE = r"```(?:(?!```)[\s\S])*+```|`[^`'\n]++`|\{code[^{}\n]*\}(?:(?!\{code)[\s\S])*+\{code\}"
_FENCE = re.compile(r"^```\w*[ \t]*$|\{code(?::[^{}\n]*)?\}", re.MULTILINE)
# Outlook's style sheet, where a program dropped only the tags around it.
_OFFICE_STYLE = re.compile(
    r"(?:(?<![\w.\\])(?:[a-z]*\.Mso\w+(?:, *[a-z]*\.Mso\w+){0,9}|[vow]\\:\*|@font-face|@page \w+)"
    r"\s*\{[^{}]*\}"
    r"|\.shape \{behavior:[^{}]*\}|\bP \{margin-top:0;margin-bottom:0;\})\s*"
)
_BB = "b|i|u|s|url|color|size|font|code|list|quote|center|left|right|spoiler|email|table|tr|td"
# The group that matches is kept.
_LIGHT_MARKUP = re.compile(
    rf"({CODE})"
    r"|!\[(?:(\w+ \w+ [^\[\]\n\d]+)|[^\[\]\n]*)\]\([^()\n]*\)"  # pictures
    r"|\[(?:cid|image):[^\[\]\n]*\]|\[img\][^\[\]]*\[/img\]"
    r"|\[([^\[\]\n]+)\]\((?:[a-z]+:|www\.|[/#])[^()\n]*\)"  # Markdown
    r"|(?<![\w)])\*\*(?=\S)([^*\n]+)(?<=\S)\*\*|^#{1,6} (?=\w)"
    r"|\[([^\[\]|\n]+)\|https?:[^\[\]\n]*\]|^h[1-6]\. |\[~[\w.:-]+\]"  # Jira
    r"|\{(?:color|noformat|quote|panel)(?::[^{}\n]*)?\}|![\w-]+\.(?:png|jpe?g|gif)(?:\|[^!\n]*)?!"
    r"|<!(?:here|channel)>|<[@#][A-Z\d]{6,}(?:\|[^<>\n]*)?>|<https?:[^<>|\s]*\|([^<>\n]*)>"  # Slack
    r"|\x1b\[[\d;]*m",  # a terminal's colours
    re.MULTILINE,
)
_SIGN_OF_MARKUP = re.compile(r"[`{\[*#<!\x1b]|h[1-6]\. ")  # most texts have none, which is far quicker to see
_BB_TAG = re.compile(rf"\[/?(?:{_BB})(?:=[^\[\]\n]*)?\]|\[\*\]", re.IGNORECASE)
_BB_END = re.compile(rf"\[/(?:{_BB})\]", re.IGNORECASE)
# A link of two words or with a label; [[x]] is as likely to be code.
_SIGN_OF_WIKI = re.compile(r"(?<![\w\])])\[\[[^\W\d]\w*[ |][\w ()|-]+\]\]|\{\{(?:[Cc]ite|Infobox) ")
_WIKI = re.compile(
    r"\{\{(?! )[^{}]*\}\}|\[\[(?:File|Image|Category):[^\[\]]*\]\]"
    r"|(?<!\w)\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]|'{2,5}|^={2,6} ?([^=\n]+?) ?={2,6}$",
    re.MULTILINE,
)
WIKI_DEPTH = 4  # templates and links nest
# An address ends where a script without spaces begins.
_IN_URL = r"[^\s<>\"\u0e00-\u0eff\u3000-\ud7af\uff00-\uffef]"
_ADDRESS = re.compile(
    rf"<?(?:(?a:\b)(?:https?://|ftp://|www\.|mailto:|data:\w+/[\w.+-]+;){_IN_URL}*(?={_IN_URL})[\w/=#]"
    r"|(?a:(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}))>?",
    re.IGNORECASE,
)


def without_light_markup(text: str) -> str:
    """Markdown, BBCode, style rules, and the markup of Jira, Slack and MediaWiki."""
    if not _SIGN_OF_MARKUP.search(text):
        return text
    text = _FENCE.sub("", _LIGHT_MARKUP.sub(_kept_group, text))
    if "{" in text and any(sign in text for sign in (".Mso", "#VML", "P {margin-top:0;")):
        text = _OFFICE_STYLE.sub("", text)
    if "[/" in text and _BB_END.search(text):  # without one, [i] is an index
        text = _BB_TAG.sub(" ", text)
    if ("[[" in text or "{{" in text) and _SIGN_OF_WIKI.search(text):
        for _ in range(WIKI_DEPTH):
            text = _WIKI.sub(_kept_group, text)
    return text


def _kept_group(found: re.Match[str]) -> str:
    return found[found.lastindex] if found.lastindex else ""


def without_addresses(text: str) -> str:
    """Those of the web and of e-mail."""
    return (
        _ADDRESS.sub("", text) if any(sign in text for sign in ("@", ":/", "www.", "WWW.", "data:")) else text
    )
