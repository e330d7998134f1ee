"""What each character stands for once its typography is set aside."""

import unicodedata

import numpy as np

from whowrote.arrays import Array

PLAIN, LETTER, LOOKALIKE, INVISIBLE, MATHEMATICAL = 1, 2, 3, 4, 5
MAX_EXPANSION = 3
EM_DASH = 0x2014

_LOOKALIKES = dict(
    zip(
        "\u0430\u0441\u0435\u043e\u0440\u0445\u0443\u0456\u0458\u0455\u04bb\u0501\u051b\u051d\u04cf"
        "\u0410\u0412\u0421\u0415\u041d\u0406\u0408\u041a\u041c\u041e\u0420\u0405\u0422\u0425\u0423"
        "\u0391\u0392\u0395\u0396\u0397\u0399\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a5\u03a7"
        "\u03bf\u03f2\u03f3\u0261\u0251\u0585\u057d\u0578\u0570\u04ae\u04c0\u051a\u051c",
        "aceopxyijshdqwlABCEHIJKMOPSTXYABEZHIKMNOPTYXocjgaounhYIQW",
        strict=True,
    )
)
# These also pass for Latin letters, but science uses them honestly, so they are not reported.
_MATHEMATICAL = dict(zip("\u03b1\u03b9\u03ba\u03bd\u03c1\u03c5", "aikvpu", strict=True))
_PUNCTUATION = {
    **dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u02bc\u00b4", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u201f\u2033\u00ab\u00bb", '"'),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"),
    **dict.fromkeys("\u2022\u2023\u2043\u25aa\u25cf\u25e6\u25a0\u00b7\uf0b7\uf0a7\u2800", " "),
    **dict.fromkeys("*#\u00ad", ""),
    **dict(zip("\u00f8\u0142\u0111\u0131", "oldi", strict=True)),
    "\u2015": chr(EM_DASH),
    "\u3002": ".",
    "\u00df": "ss",
    "\u00e6": "ae",
    "\u0153": "oe",
}
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0\u034f"

# Filled for each character as it is first met; the untouched pages cost no memory.
KINDS = np.zeros(0x110000, np.uint8)
FOLDS = np.zeros((0x110000, MAX_EXPANSION), np.uint32)


def _fold(char: str) -> tuple[str, int]:
    category = unicodedata.category(char)
    if char in _PUNCTUATION:
        return _PUNCTUATION[char], PLAIN
    if char in _LOOKALIKES:
        return _LOOKALIKES[char], LOOKALIKE
    if char in _MATHEMATICAL:
        return _MATHEMATICAL[char], MATHEMATICAL
    if category == "Cf" or char in _BLANK_LETTERS:
        return "", INVISIBLE
    if char.isspace() or category in ("Cc", "Cs"):
        return " ", PLAIN
    if category[0] == "M":
        return "", PLAIN
    if (decomposed := unicodedata.normalize("NFKD", char)) != char:
        folded = "".join(_fold(part)[0] for part in decomposed)[:MAX_EXPANSION]
        learn(np.array([ord(part) for part in folded], np.uint32))
        restyled = char.isalpha() and len(decomposed) == 1 and ord(char) >= 0xFF00
        return folded, LOOKALIKE if restyled else PLAIN
    return char, LETTER if char.isalpha() else PLAIN


def learn(codes: Array) -> None:
    """Make sure that `KINDS` and `FOLDS` cover these code points."""
    for code in set(codes[KINDS[codes] == 0].tolist()):
        folded, kind = _fold(chr(code))
        FOLDS[code, : len(folded)] = [ord(char) for char in folded]
        KINDS[code] = kind


learn(np.arange(128))
