"""Turns text into search terms, so that a query meets a lesson however either spells a word.

Case, accents, English endings, British and American spelling, and θ against theta make no
difference. Terms are plain ASCII, so that neither database splits or folds them again.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from Stemmer import Stemmer

_MOST_LETTERS = 60
_MOST_QUERY_PHRASES = 12

# Accents, and the optional vowel signs of Hebrew and Arabic.
_ACCENTS = re.compile("[\u00ad\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u20d0-\u20ff]")
_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b")
# Thai, Lao, Burmese, Khmer, kana, Han and Hangul don't set each word apart with spaces.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\U00020000-\U0003134f]"
)
_SPELLINGS = [
    (re.compile(r"(?<=..[iy])z(?=e|ing|at|ab)"), "s"),
    (re.compile(r"(?<=...)our(?=s?$|ed|ing|hood|al|ab)"), "or"),
    (re.compile(r"(?<=..t)re?(?=s?$|ed$|ing$)"), "er"),
]
_STOP_WORDS = """
    a an and are as at be by can define definition do does explain for from how i in is it means
    of on or that the this to was what when where which who why with
"""


@dataclass(frozen=True)
class Query:
    # Each has to be in a lesson, with its terms side by side.
    phrases: list[list[str]]
    # The last word as it was typed, which may be the start of a longer one.
    unfinished: str | None
    name: str
    typed: str

    @property
    def terms(self) -> list[str]:
        return [term for phrase in self.phrases for term in phrase]


def read_query(text: str) -> Query:
    """Quotation marks make a phrase. Outside them, words such as "what is a" are left out."""
    pieces = re.split('["“”„«»]', text)
    phrases: list[tuple[list[str], bool]] = []
    for position, piece in enumerate(pieces):
        if position % 2:
            phrases.append((list_words(piece), True))
            continue
        for typed in piece.split():
            words = list_words(typed)
            runs = [words] if _UNSPACED.search("".join(words)) else [[word] for word in words]
            phrases += [(run, False) for run in runs]
    phrases = [(words, quoted) for words, quoted in phrases if words]
    meant = [item for item in phrases if item[1] or not _is_stop_word(item[0][0])] or phrases
    meant = meant[:_MOST_QUERY_PHRASES]
    last, quoted = meant[-1] if meant else ([], True)
    return Query(
        [[to_term(word) for word in words] for words, _ in meant],
        None if quoted or len(last) > 1 else to_ascii(last[0]),
        to_name(list_words(text)),
        " ".join(pieces).strip(),
    )


def list_words(text: str) -> list[str]:
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold().replace("ı", "i"))
    return _POSSESSIVE.sub("", unicodedata.normalize("NFC", plain)).translate(_SEPARATOR).split()


def list_terms(text: str) -> list[str]:
    return [to_term(word) for word in list_words(text)]


def to_name(words: list[str]) -> str:
    """For comparing a query with a defined term. Stems would confuse optimiser and optimisation."""
    return " ".join(
        to_ascii(_respell(word).removesuffix("s")) for word in words if not _is_stop_word(word)
    )


def _is_stop_word(word: str) -> bool:
    return word in _STOP_WORDS.split()


@lru_cache(maxsize=20_000)
def to_term(word: str) -> str:
    # A stemmer can't be shared between threads, and is cheap to make.
    return to_ascii(Stemmer("english", 0).stemWord(_respell(word[:_MOST_LETTERS])))


def _respell(word: str) -> str:
    if len(word) == 1 and "α" <= word <= "ω":
        word = unicodedata.name(word).split()[-1].lower().replace("lamda", "lambda")
    for pattern, spelling in _SPELLINGS:
        word = pattern.sub(spelling, word)
    return word


def to_ascii(word: str) -> str:
    """Encode a word as letters a to z. A prefix of the word gives a prefix of the result."""
    return "".join(
        letter if "a" <= letter <= "z" else f"x{ord(letter):05x}".translate(_DIGITS_AS_LETTERS)
        for letter in word[:_MOST_LETTERS]
    )


# PostgreSQL would read 1e5 and the like as numbers.
_DIGITS_AS_LETTERS = str.maketrans("0123456789", "qzjkvwxygh")


class _Separator(dict[int, str]):
    """A table for `str.translate` that leaves spaces between words, and nothing else."""

    def __missing__(self, code: int) -> str:
        letter = chr(code)
        category = unicodedata.category(letter)
        if _UNSPACED.match(letter) and category[0] != "P":
            return f" {letter} "
        if category[0] in "LMN":
            return letter
        # Signs such as ∇ and ∑ can be searched for. Those of arithmetic are everywhere.
        is_sign = category == "Sm" and not letter.isascii() and letter not in "−×⋅"
        return f" {letter} " if is_sign else " "


_SEPARATOR = _Separator({code: chr(code) for code in b"abcdefghijklmnopqrstuvwxyz"})
