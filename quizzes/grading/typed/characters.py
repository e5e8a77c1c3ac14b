"""Brings together the characters that differ only by keyboard, font or input method."""

import re
import unicodedata
from functools import lru_cache

_PLAIN = str.maketrans(
    {
        variant: plain
        for plain, variants in {
            "'": "´`ʼʻʹ′‚‛‹›׳",
            '"': "„‟«»״「」『』",
            "-": "‒―־",
            "/": "⁄∕",
            ",": "،、",
            ".": "।۔",
            # Persian and Arabic keyboards, then old and new Romanian ones.
            "ي": "ی",
            "ك": "ک",
            "ș": "ş",
            "Ș": "Ş",
            "ț": "ţ",
            "Ț": "Ţ",
        }.items()
        for variant in variants
    }
)
# Unicode calls these forms compatible too, but x² isn't x2, ① isn't 1 and ℝ isn't R.
_MEANINGFUL_FORMS = ("<super>", "<sub>", "<circle>", "<font>")
# Variation selectors, and the Arabic stroke that only stretches a word.
_DECORATION = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef\u0640]")
_UNSPACED_SCRIPTS = "[\u3040-\u30ff\u3400-\u9fff]"
_NEEDLESS_SPACE = re.compile(f"(?<={_UNSPACED_SCRIPTS}) (?={_UNSPACED_SCRIPTS})")
_TURKISH_CAPITALS = str.maketrans("Iİ", "ıi")


@lru_cache(maxsize=1000)
def list_plain_forms(text: str, case_sensitive: bool) -> tuple[str, str]:
    """Return the text in plain characters, twice: with I as the capital of i, and of Turkish ı."""
    # A space keeps 1½ from becoming 11/2.
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", _DECORATION.sub("", text))
    text = "".join(map(_make_plain, unicodedata.normalize("NFC", text)))
    text = _NEEDLESS_SPACE.sub("", unicodedata.normalize("NFC", text))
    # In many scripts a word can end in a combining mark, and then a full stop.
    if text.endswith(".") and len(text) > 1 and unicodedata.category(text[-2]).startswith("M"):
        text = text[:-1]
    if case_sensitive:
        return text, text
    return _fold_case(text), _fold_case(text.translate(_TURKISH_CAPITALS))


def _fold_case(text: str) -> str:
    folded = unicodedata.normalize("NFD", text).casefold().replace("i\u0307", "i")
    return unicodedata.normalize("NFC", folded)


def _make_plain(character: str) -> str:
    if ord(character) in _PLAIN:
        return character.translate(_PLAIN)
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    form, *codes = unicodedata.decomposition(character).split(" ")
    # Equation editors write every letter in italics.
    is_italic = form == "<font>" and " ITALIC " in unicodedata.name(character)
    if not form.startswith("<") or (form in _MEANINGFUL_FORMS and not is_italic):
        return character
    return "".join(_make_plain(chr(int(code, 16))) for code in codes)
