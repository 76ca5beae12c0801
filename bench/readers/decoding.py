"""From a file to its text, whatever the encoding and the line ends."""

import codecs
import os
import re
from pathlib import Path

from bench.contracts import InputError
from bench.readers.messages import Note

MAX_BYTES = 2**30

_MARKS = {  # UTF-32 comes first, since its mark begins with UTF-16's
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# What Windows, macOS and Unix used to save. Rarer encodings would only win by accident on short texts.
_LEGACY = (
    "cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 cp932 gb18030 cp949 cp950 "
    "euc_jp koi8_r iso8859_2 mac_roman cp850 cp866"
)
_CONTROLS = re.compile("[\0-\x08\x0e-\x1a]")
# What other encodings look like as Windows-1252: rare characters, symbols and capitals inside words, and
# runs of accents.
_NOT_WESTERN = re.compile(r"[\ufffdðþýšžŠŽŸƒˆ†‡¤¦¨¯¸]|[a-z][¡-¬¯-³¹¼-Þ][a-z]|ì[a-z]|õ[^e]|[¡-ÿ]{4}")
_UNDECODED = re.compile("[\udc80-\udcff]")
_SURROGATE = re.compile("[\ud800-\udfff]")


class NotTextError(InputError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name} is not a text file, or is cut short. Unpack it, or save it as UTF-8 text, CSV or xlsx."
        )


def user_path(name: str | os.PathLike[str]) -> Path:
    """With a leading ~ expanded. ``Path.expanduser`` would raise for a name such as Word's ~$draft.docx."""
    return Path(os.path.expanduser(name))  # noqa: PTH111


def require_size(size: int, name: object) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} holds {size:,} bytes and the limit is {MAX_BYTES:,}. Use a sample.")


def read_bytes(path: Path, limit: int | None = None) -> bytes:
    """The file's content, or its first ``limit`` bytes."""
    try:
        require_size(path.stat().st_size, path)
        with path.open("rb") as file:
            content = file.read(limit or MAX_BYTES + 1)  # a pipe does not tell its size
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from error
    require_size(len(content), path)
    return content


def text_of(content: bytes, name: str, note: Note) -> str:
    text, guess = decode(content, name)
    if guess:
        note(f"{name} is not UTF-8 and was read as {guess}. If letters look wrong, save it as UTF-8.")
    return text


def decode(content: bytes, name: str) -> tuple[str, str | None]:
    """The text, with \\n for line ends, and the name of its encoding if that is a guess."""
    try:
        wide = _wide_encoding(content)
        text, guess = (content.decode(wide), None) if wide else _decode_narrow(content)
    except UnicodeError as error:
        raise NotTextError(name) from error
    text = text.rstrip("\0\x1a")  # padding, and the end mark of DOS
    start = text[:4096]
    if start.startswith("%PDF-") or len(_CONTROLS.findall(start)) > 2 + len(start) / 50:
        raise NotTextError(name)
    # Files that were joined have a byte-order mark in the middle. Python on Windows often writes \r\r\n.
    text = text.replace("\ufeff", "").replace("\0", "")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n"), guess


def encodable(text: str) -> str:
    """The text without the half characters that JSON and file names can hold, and UTF-8 cannot."""
    return text if text.isascii() else _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", text)


def _wide_encoding(content: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return encoding
    start = content[:65536]
    if b"\0" not in start:
        return None
    # Without a mark, the right byte order is the one that shows spaces and line ends. A stray zero byte in
    # a narrow encoding accounts for hardly any of them.
    found = {
        encoding: sum(map(start.decode(encoding, "replace").count, " \t\n\r"))
        for encoding in ("utf-16-le", "utf-16-be")
    }
    best = max(found, key=found.__getitem__)
    is_wide = 20 * found[best] > sum(map(start.count, b" \t\n\r")) or start[1::2] == bytes(len(start) // 2)
    return best if is_wide else None


def _decode_narrow(content: bytes) -> tuple[str, str | None]:
    try:
        return content.decode(), None
    except UnicodeDecodeError:
        valid = content.decode(errors="ignore")
    invalid_bytes = len(content) - len(valid.encode())
    if _non_ascii(valid) >= invalid_bytes:
        text = _UNDECODED.sub(_as_western, content.decode(errors="surrogateescape"))
        return text, "a mix of UTF-8 and Windows-1252"
    encoding = _guess(content)
    return content.decode(encoding, "replace"), encoding.replace("cp125", "Windows-125")


def _as_western(byte: re.Match[str]) -> str:
    return byte[0].encode(errors="surrogateescape").decode("cp1252", "replace")


def _guess(content: bytes) -> str:
    # The detector looks at a few stretches, which must not be plain ASCII.
    sample = b"\n".join([line for line in content.splitlines() if not line.isascii()][:500])[:100_000]
    # It takes some Finnish and Portuguese for other encodings, so the commonest one gets the first chance.
    western = sample.decode("cp1252", "replace")
    if 20 * len(_NOT_WESTERN.findall(western)) <= _non_ascii(western):
        return "cp1252"

    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=_LEGACY.split(), threshold=0.5, preemptive_behaviour=False).best()
    return best.encoding if best else "cp1252"


def _non_ascii(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))
