"""Our own HTML as one line for a person to read, with formulas such as (x̄ + 1)/n²."""

import html
import re
from functools import lru_cache
from html.parser import HTMLParser

_FORMULA = re.compile(r"<math\b.*?</math>", re.DOTALL)
_TEX = re.compile(r"<annotation\b.*?</annotation>", re.DOTALL)
# A note's number, which is in square brackets, is clear as it stands.
_SCRIPT = re.compile(r"<(su[bp])>([^<\[]+)</\1>")
_BREAK = re.compile(r"(?=<(?:br|p|div|li|dd|td|th|figcaption|pre)\b)")
_TAG = re.compile(r'<(?:[^>"]|"[^"]*")*>')
_ONE_TERM = re.compile(r"[\d.]*|∂?\D[\u0300-\u036f\u20d7²³ᵢ₀-₉]*|[A-Za-z]{3,}|\([^()]*\)[²³]?")
_SPACED = set("=≠≈≡<>≤≥≪≫∝∼+−±×⋅·÷→←⇒⇔⟹⟺↦∈")
_ACCENTS = {
    "¯": "\u0304",
    **dict.fromkeys("‾_\u0332", "\u0305"),
    **dict.fromkeys("ˆ^", "\u0302"),
    **dict.fromkeys("˜~", "\u0303"),
    **dict.fromkeys("→\u20d7", "\u20d7"),
    "˙": "\u0307",
}
_RAISED = dict(zip("0123456789+−in⊤′″‴∗∘", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁱⁿᵀ′″‴*°", strict=True))
_LOWERED = dict(zip("0123456789+−=ijkmntx", "₀₁₂₃₄₅₆₇₈₉₊₋₌ᵢⱼₖₘₙₜₓ", strict=True))


def to_readable_text(trusted: str) -> str:
    trusted = _FORMULA.sub(lambda found: html.escape(_read(found[0])), trusted)
    return _strip_tags(_SCRIPT.sub(_write_script, trusted))


def to_searchable_text(trusted: str) -> str:
    """Return the same words much faster, with each formula's symbols merely run together."""
    return _strip_tags(_TEX.sub("", trusted))


def _write_script(found: re.Match[str]) -> str:
    script = found[2].replace("-", "−")
    return _raise(script) if found[1] == "sup" else _lower(script)


def _strip_tags(trusted: str) -> str:
    return " ".join(html.unescape(_TAG.sub("", _BREAK.sub(" ", trusted))).split())


@lru_cache(maxsize=1000)
def _read(mathml: str) -> str:
    reader = _Reader()
    reader.feed(mathml)
    return re.sub(r" +(?=[,;)\]])|(?<=[(\[]) +", "", reader.text).strip()


class _Reader(HTMLParser):
    """Writes each element as it closes, from the texts of its children."""

    def __init__(self) -> None:
        super().__init__()
        self._open: list[tuple[dict[str, str | None], list[str]]] = [({}, [])]

    @property
    def text(self) -> str:
        return "".join(self._open[0][1])

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._open.append((dict(attrs), []))

    def handle_data(self, data: str) -> None:
        self._open[-1][1].append(data)

    def handle_endtag(self, tag: str) -> None:
        if len(self._open) > 1:
            attributes, children = self._open.pop()
            self._open[-1][1].append(_write(tag, attributes, children))


def _write(tag: str, attributes: dict[str, str | None], children: list[str]) -> str:
    text = "".join(children)
    match tag, children:
        case "annotation" | "mphantom", _:
            return ""
        case "mspace", _:
            return " " if attributes.get("width") else ""
        case "mo", _:
            return _write_operator(text, attributes)
        case "mfrac", [top, bottom] if attributes.get("linethickness") == "0":
            return f"{top} choose {bottom}"
        case "mfrac", [top, bottom]:
            # The space keeps what follows out of the denominator.
            return f"{_group(top)}/{_group(bottom)} "
        case "msqrt", _:
            return f"√{_group(text)}"
        case "mroot", [base, index]:
            return f"{_raise(index)}√{_group(base)}"
        case "mover", [base, accent] if accent.strip() in _ACCENTS:
            return "".join(letter + _ACCENTS[accent.strip()] for letter in base)
        case "mover" | "munder", [base, "⏞" | "⏟"]:
            return f"({base})"
        case "msup" | "mover", [base, above]:
            return _attach(base, _raise(above))
        case "msub" | "munder", [base, below]:
            return _attach(base, _lower(below))
        case "msubsup" | "munderover", [base, below, above]:
            return _attach(base, _lower(below) + _raise(above))
        case "mtr", _:
            return " ".join(children)
        case "mtable", _:
            # A row that starts with a relation carries on from the one above.
            return re.sub("; (?=[=≈<>≤≥])", " ", "; ".join(row.strip() for row in children))
    return text


def _write_operator(sign: str, attributes: dict[str, str | None]) -> str:
    if sign == "\N{FUNCTION APPLICATION}":
        return " " if "lspace" in attributes else ""
    if sign in _SPACED and attributes.get("lspace") != "0":
        return f" {sign} "
    return ", " if sign == "," and attributes.get("rspace") != "0" else sign


def _group(text: str) -> str:
    text = text.strip()
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _attach(base: str, scripts: str) -> str:
    return base.rstrip() + scripts + (" " if base in ("∑", "∏", "∫") else "")


def _raise(script: str) -> str:
    return _shrink(script.strip(), _RAISED) or f"^{_group(script)}"


def _lower(script: str) -> str:
    return _shrink(script.strip(), _LOWERED) or f"_{_group(script)}"


def _shrink(script: str, small: dict[str, str]) -> str | None:
    return "".join(map(small.__getitem__, script)) if set(script) <= small.keys() else None
