"""What a text keeps of the form that it was stored or sent in, if it is exported raw."""

import re
from email import message_from_string, policy
from email.errors import MessageError
from email.message import MIMEPart
from quopri import decodestring

from striprtf.striprtf import rtf_to_text

from bench.text.cleaning.edit import Edit

_HEADER_BLOCK = re.compile(r"(?:[\w-]+:.*\n(?:[ \t]+\S.*\n){0,200})++\r?\n")
_MIME_HEADER = re.compile(
    r"^(?:content-type: *(?:text|multipart)/|content-transfer-encoding:).*", re.IGNORECASE | re.MULTILINE
)
_REPLY_MARKS = re.compile(r"\A(?:(?:re|aw|fwd?|wg|tr): *)+", re.IGNORECASE)
_QUOTED_PRINTABLE = re.compile(
    r"=[C-E][\dA-F]=[89AB][\dA-F]|=20\n|=3D\"|^.{72,74}[a-z]=\n[a-z]{2}", re.MULTILINE
)
_RTF = re.compile(r"\s*\{\\rtf1\S*")
# Between sentences, since a text may also be about \n.
_ESCAPED_BREAK = re.compile(r"[.,!?](?:(?:\\r)?\\n){2,}[A-Z]")
_ESCAPED_TAG = re.compile(r"\\u003[cC]/[a-z]\w*\\u003[eE]")
_ESCAPES = {r"\r": "", r"\n": "\n", r"\t": "\t", r"\"": '"', r"\u003c": "<", r"\u003e": ">", r"\u0026": "&"}
_ESCAPE = re.compile(r'\\(?:[rnt"]|u00(?:3[cCeE]|26))')
_EXCEL_RETURN = "_x000D_"


def unpacked(text: str) -> Edit:
    removed: list[str] = []
    for step in (_without_escapes, _without_mime, _without_quoted_printable, _without_rtf):
        text, found = step(text)
        removed += found
    return text, removed


def _without_escapes(text: str) -> Edit:
    """Those of Excel and of JSON."""
    if _EXCEL_RETURN in text:
        return re.sub(rf"{_EXCEL_RETURN}\n?", "\n", text), [_EXCEL_RETURN]
    if (
        "\\" not in text
        or "\n" in text
        or not (found := _ESCAPED_TAG.search(text) or _ESCAPED_BREAK.search(text))
    ):
        return text, []
    return _ESCAPE.sub(lambda each: _ESCAPES[each[0].lower()], text), [found[0]]


def _without_mime(text: str) -> Edit:
    """A mail's subject and its body, in plain text if it has that. A damaged mail stays as it is."""
    if not (headers := _HEADER_BLOCK.match(text)) or not (sign := _MIME_HEADER.search(headers[0])):
        return text, []
    try:
        mail = message_from_string(text, policy=policy.default)
        parts = (mail.get_body([kind]) for kind in ("plain", "html"))
        bodies = (_content(part) for part in parts if part is not None)
        body = next((each for each in bodies if each.strip()), "")
        subject = _REPLY_MARKS.sub("", mail["subject"] or "")
    except (MessageError, LookupError, ValueError, AttributeError, RecursionError):
        return text, []
    return (f"{subject}\n\n{body}", [sign[0]]) if body else (text, [])


def _content(part: MIMEPart) -> str:
    payload = str(part.get_payload())
    # Beyond ASCII, it was decoded when its file was read.
    return str(part.get_content()) if payload.isascii() else payload


def _without_quoted_printable(text: str) -> Edit:
    if "=" not in text or not (found := _QUOTED_PRINTABLE.search(text)) or "==" in found[0]:
        return text, []
    return decodestring(text.encode()).decode(errors="replace"), [found[0]]


def _without_rtf(text: str) -> Edit:
    if not (found := _RTF.match(text)):
        return text, []
    try:
        shown = rtf_to_text(text, errors="replace")  # type: ignore[no-untyped-call]
    except (LookupError, ValueError):
        return text, []
    # RTF writes a character beyond 16 bits as two.
    return shown.encode("utf-16", "surrogatepass").decode("utf-16", "replace"), [found[0]]
