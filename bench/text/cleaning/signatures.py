"""Greetings and signatures, by the habits of those who write mail."""

import re

from bench.text.cleaning.edit import Edit

SIGNATURE_LINES, CARD_LINES, SIGNATURE_LINE_WORDS = 15, 6, 12

_NAME = r"(?-i:[A-ZÀ-ÞА-Я][a-zß-ÿа-я'-]+\.?)"
_ADDRESSED = (
    rf"(?: (?:{_NAME}|team|all|there|support|everyone|folks|guys|customer|service|sir|madam|or|und|/))"
)
_HELLO = (
    "hi|hello|hey|dear|good (?:morning|afternoon|evening)|hallo|guten tag|sehr geehrter?|liebe[rs]?"
    "|bonjour|hola|estimad[oa]s?|olá|prezad[oa]s?|ciao|buongiorno|beste|здравствуйте"
)
_GREETING = re.compile(
    rf"\A\s*(?:(?:{_HELLO}){_ADDRESSED}{{0,4}} ?[,:!]?[ \t]*\n|(?-i:Hi|Hello|Dear){_ADDRESSED}{{1,4}}, )",
    re.IGNORECASE,
)
_REGARDS = (
    r"(?:with |thanks (?:and|&) )?(?:(?:kind|best|warm)(?:est)? )?regards|best wishes|(?:yours )?sincerely"
    r"|(?:mit )?(?:freundliche|beste|viele|liebe)n? grü(?:ß|ss)en?|(?:bien )?cordialement|(?:un )?saludos?"
    r"|atentamente|atenciosamente|cordiali saluti|met vriendelijke groet(?:en)?|с уважением"
    r"|此致(?: ?敬礼)?|敬具"
)
# In lower case, these may as well be a line of a chat.
_THANKS = (
    r"(?-i:(?=[A-Z]))(?:thank you|(?:many )?thanks(?: again| in advance| so much| a lot)?|merci|danke|gracias"
    r"|yours(?: faithfully| truly)?|cheers|(?:all the )?best|br|mfg)"
)
_CLOSING = re.compile(
    rf"(?:{_REGARDS}|{_THANKS})(?: / (?:{_REGARDS}))?(?:[,.!]?|, {_NAME}(?: {_NAME})?)", re.IGNORECASE
)
# Exports often join the lines.
_JOINED_CLOSING = re.compile(rf"(?<=[.!?] )(?:{_REGARDS}), {_NAME}[^\n]{{0,200}}$", re.IGNORECASE)
_DEVICE = re.compile(
    r"(?:^|(?<=[.!?] ))(?:Sent from (?:my|Outlook|Mail|Yahoo)|Get Outlook|Von meinem|Envoyé de mon"
    r"|Enviado desde mi)(?: (?:[A-Z\d]\w*|i[A-Z]\w+|for|on|mobile|device|(?:smart)?phone|gesendet))+"
    r"(?:[.,] (?:[Pp]lease|kindly) (?:excuse|forgive)[^\n]{0,40})?\.?[ \t]*$"
    r"|^(?:发自我的 ?|Отправлено с |Inviato da |Enviado do meu |Verstuurd vanaf mijn )(?:iPhone|iPad)[ \t]*$"
    r"|^(?:iPhone|iPad)から送信[ \t]*$|^나의 (?:iPhone|iPad)에서 보냄[ \t]*$",
    re.MULTILINE,
)
_PGP = re.compile(
    r"-----BEGIN PGP SIGNED MESSAGE-----\s+Hash: \w+"
    r"|-----BEGIN PGP SIGNATURE-----[^-]*-----END PGP SIGNATURE-----"
)
_RULE = re.compile(r"[-_=]{3,}")
_PHONE = re.compile(r"\+\d[\d ()-]{8,}|\b(?:[Tt]el|[Pp]hone|[Mm]obile)\.?:? [\d(]")
_WORD = re.compile(r"\w")


def without_signature(text: str) -> Edit:
    """The greeting goes too. What stands below the signature, such as a postscript, stays."""
    if removed := _PGP.findall(text) if "PGP" in text else []:
        text = _PGP.sub("", text)
    for pattern in (_GREETING, _DEVICE, _JOINED_CLOSING):
        found = pattern.search(text)
        if not found or (pattern is _JOINED_CLOSING and _is_prose(found[0])):
            continue
        if _WORD.search(rest := text[: found.start()] + text[found.end() :]):
            text = rest
            removed.append(found[0])
    lines = text.split("\n")
    written = [at for at, line in enumerate(lines) if line.strip()]
    end = 0
    for at in written[1:][-SIGNATURE_LINES:]:
        if at < end:
            continue
        if lines[at] == "-- " or (_RULE.fullmatch(lines[at].strip()) and _is_card(lines[at + 1 :])):
            end = len(lines)
        elif (line := lines[at].strip()) == "--" or _CLOSING.fullmatch(line):
            end = next((n for n in written if n > at and _is_prose(lines[n].strip())), len(lines))
        else:
            continue
        if lines[at].strip() != "--" or any(lines[at + 1 : end]):
            removed.append("\n".join(lines[at:end]))
            lines[at:end] = [""] * (end - at)
    return "\n".join(lines), removed


def _is_card(lines: list[str]) -> bool:
    """A few lines of name and address, with a telephone number."""
    written = [line.strip() for line in lines if line.strip()]
    return (
        len(written) <= CARD_LINES and any(map(_PHONE.search, written)) and not any(map(_is_prose, written))
    )


def _is_prose(line: str) -> bool:
    """As against a name, a title or an address."""
    words = line.split()
    lower = sum(word.islower() and word.isalpha() for word in (each.strip(",.?!") for each in words))
    if line.upper().startswith(("PS ", "PS:", "P.S")) or (len(words) > SIGNATURE_LINE_WORDS and lower > 3):
        return True
    return (
        len(words) > 2
        and lower >= len(words) / 2
        and (len(words) > 4 or line[-1] in ".?!" or line[0].islower())
    )
