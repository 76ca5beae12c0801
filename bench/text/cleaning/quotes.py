"""Quoted replies and mail headers, by the habits of mail programs."""

import re

from bench.text.cleaning.edit import Edit

MOST_HEADERS = 20  # blocks in one document

_SUBJECT = "subject|betreff|objet|asunto|assunto|oggetto|onderwerp|тема|主题|件名"
_SENDER = "from|von|de|da|van|от|发件人|差出人"
_FIELDS = (
    f"{_SUBJECT}|{_SENDER}|to|cc|bcc|sent|date|reply-to|importance|attachments|message-id|mime-version"
    r"|content-[\w-]+|x-[\w-]+|an|gesendet|datum|à|envoyé|para|enviado(?: el)?|enviada em|fecha|data|a"
    "|received|return-path|delivered-to|inviato|aan|verzonden|кому|отправлено|дата|收件人|发送时间|宛先|送信日時"
)
_HEADERS = re.compile(
    rf"(?:^[ \t*]*(?:{_FIELDS})[ *]*[:：].*(?:\n\s*?|\Z)){{2,}}", re.IGNORECASE | re.MULTILINE
)
_HAS_SENDER = re.compile(rf"^[ \t*]*(?:{_SENDER})[ *]*[:：]", re.IGNORECASE | re.MULTILINE)
_SUBJECT_LINE = re.compile(
    rf"^[ \t*]*(?:{_SUBJECT})[ *]*[:：][ *]*(?:(?:re|aw|fwd?|wg|tr): *)*(.*)", re.IGNORECASE | re.MULTILINE
)
_FORWARDED = re.compile(
    r"(?:(?<!-)-{2,} ?|begin )(?:forwarded message|weitergeleitete nachricht|message transféré"
    r"|mensaje reenviado)(?: ?-+|:)",
    re.IGNORECASE,
)
_WROTE = "wrote|a écrit|escribió|escreveu|ha scritto|schrieb|schreef|skrev|napisał"
_WRITES = "> writes|pisze|写道|寫道|작성|書きました|пишет|писал(?:а|\\(а\\))?"
_ON = "(?:On|Am|Le|El|Em|Il|Op|Den) "
_ON_A_DAY = rf"{_ON}(?=[^\n]{{0,25}}\d)(?:(?! {_ON})[^\n!?]){{4,140}}?(?:\n[^\n]{{0,60}}?)?\s(?:{_WROTE})"
_ON_A_DAY += r"(?: [^\n:]{0,90})? ?:"
# These need no line of their own, since exports often join the lines.
_EARLIER_MESSAGE = re.compile(
    r"(?<!-)-{2,} ?(?i:original message|ursprüngliche nachricht|message d'origine|mensaje original"
    r"|mensagem original|messaggio originale|oorspronkelijk bericht|исходное сообщение|原始邮件) ?-{2,}"
    # A news story also says that someone wrote on some day, but with no time, and not on a line of its own.
    rf"|^[ \t]*{_ON_A_DAY}(?=[ \t]*$)"
    rf"|\b(?={_ON})(?=[^\n]{{0,30}}\d{{4}}[^\n]{{0,30}}\d:\d\d){_ON_A_DAY}"
    r"|##- ?Please type your reply above|^\d{4}-\d\d-\d\d \d\d:\d\d [^\n]{0,80}@[^\n]{0,60}:$"
    # In any language, a line with a time that ends in an address; or one that ends in a telling verb.
    r"|^(?=[^\n]{0,60}\d{4})(?=[^\n]{0,70}\d:\d\d,? [^\n:<]{0,60}<)"
    r"[^\n<]{0,120}<[^\s<>@]+@[^\s<>]+>:[ \t\r]*$"
    rf"|^(?=[^\n]{{0,120}}(?:\d:\d\d|@))[^\n]{{0,140}}(?:{_WRITES})[:：][ \t\r]*$"
    r"|^>>> [^\n]{0,80}\d:\d\d[^\n]{0,9} >>>"
    r"|\bFrom: [^\n]{0,90}? (?:Sent|Date): ",
    re.MULTILINE,
)
_HINT_OF_EARLIER = re.compile(rf"--|From: |##-|>:|>>>|{_WROTE}|{_WRITES}")
# Words must follow, so that a Python prompt and "> 5" stay.
_QUOTE_START = re.compile(r"^[ \t]*>(?!>> )[> ]*(?:\d\. )?[\"']?[^\W\d]+[,']? ?[^\W\d]", re.MULTILINE)
_QUOTED_LINES = re.compile(r"(^(?![ \t]*>).{0,200}[:：][ \t]*\n\s*)?(?:^[ \t]*>.*\n?)+", re.MULTILINE)
_ATTRIBUTION = re.compile(rf"@|\d:\d\d|{_WROTE}|writes|said")
_FORUM_QUOTE = re.compile(r"\[quote[^\[\]]*\](?:(?!\[quote).){0,5000}?\[/quote\]", re.IGNORECASE | re.DOTALL)
_FORWARD_SUBJECT = re.compile(rf"(?:{_SUBJECT})[ *]*[:：][ *]*(?:fwd?|wg|tr):", re.IGNORECASE)
# What may stand above a mail's own headers: more of them, a number, a warning, or a note to read on.
_NO_MESSAGE = re.compile(
    r"^[\w-]+: .*|^[ \t]+\S.*|^\w* ?#?\d+$|^.{0,40}\b(?:see below|fyi|external (?:e-?mail|sender))\b.{0,40}$",
    re.IGNORECASE | re.MULTILINE,
)
_WORD = re.compile(r"\w")


def without_quotes(text: str) -> Edit:
    """A message that is only a quotation keeps it, and a forwarded one loses only its headers."""
    removed: list[str] = []
    while "[/" in text and (found := _FORUM_QUOTE.findall(text)):
        if not _WORD.search(own := _FORUM_QUOTE.sub("\n", text)):
            break
        text, removed = own, removed + found
    if not (forwarded := _FORWARDED.search(text)):
        return _own_part(text, removed), removed
    note, message = text[: forwarded.start()].rstrip("> "), text[forwarded.end() :]
    if message.lstrip().startswith(">"):
        message = re.sub(r"(?m)^> ?", "", message)
    return f"{_own_part(note, removed)}\n\n{_own_part(message, removed)}", [forwarded[0], *removed]


def _own_part(text: str, removed: list[str]) -> str:
    kept = []
    for _ in range(MOST_HEADERS if "\n" in text else 0):
        if not (headers := next(filter(_are_a_mails, _HEADERS.finditer(text)), None)):
            break
        above = _EARLIER_MESSAGE.sub("", text[: headers.start()])
        if re.search(r"[^\W_]", _NO_MESSAGE.sub("", above)) and not _FORWARD_SUBJECT.search(headers[0]):
            removed.append(text[headers.start() :])
            text = text[: headers.start()].rstrip("_\n ")
            break
        removed.append(headers[0])
        subject = _SUBJECT_LINE.search(headers[0])
        kept += [above, subject[1] if subject else ""]
        text = text[headers.end() :]
    return "\n\n".join([*kept, _without_earlier(text, removed)])


def _are_a_mails(headers: re.Match[str]) -> bool:
    """As against those of a journey or a payment."""
    return bool(_HAS_SENDER.search(headers[0]) and ("@" in headers[0] or _SUBJECT_LINE.search(headers[0])))


def _without_earlier(text: str, removed: list[str]) -> str:
    earlier = _EARLIER_MESSAGE.search(text) if _HINT_OF_EARLIER.search(text) else None
    if earlier and re.match(r"[ \t]*\n\s*>", text[earlier.end() :]):  # the answer may be between or below
        return _without_marked_lines(f"{text[: earlier.start()]}\n>{text[earlier.end() :]}", removed) or text
    if earlier and _WORD.search(text, 0, earlier.start()):
        removed.append(text[earlier.start() :])
        text = text[: earlier.start()]
    return (">" in text and _QUOTE_START.search(text) and _without_marked_lines(text, removed)) or text


def _without_marked_lines(text: str, removed: list[str]) -> str:
    """Empty if nothing would be left. What the author brings in with a colon, such as an error, stays."""
    quoted = []

    def unless_shown(found: re.Match[str]) -> str:
        if found[1] and not _ATTRIBUTION.search(found[1]):
            return found[0]
        quoted.append(found[0])
        return "\n"

    if not _WORD.search(own := _QUOTED_LINES.sub(unless_shown, text)):
        return ""
    removed += quoted
    return own
