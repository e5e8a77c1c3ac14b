"""The HTML and MathML that may reach a learner."""

import html
import re
from collections.abc import Mapping

import nh3

_MATHML_TAGS = {
    *("math", "semantics", "annotation", "mrow", "mi", "mn", "mo", "ms", "mtext", "mspace"),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mmultiscripts", "mprescripts", "mtable", "mtr", "mtd", "mstyle", "mpadded", "mphantom"),
    "menclose",
}
_MATHML_ATTRIBUTES = {
    *("accent", "accentunder", "columnspan", "depth", "display", "displaystyle", "encoding"),
    *("fence", "form", "height", "largeop", "linethickness", "lspace", "mathsize", "mathvariant"),
    *("maxsize", "minsize", "movablelimits", "notation", "rowspan", "rspace", "scriptlevel"),
    *("separator", "stretchy", "symmetric", "voffset", "width", "class", "style"),
}
ALLOWED_TAGS = nh3.ALLOWED_TAGS | _MATHML_TAGS | {"tfoot"}
_STYLES = {
    *("color", "text-align", "justify-items", "width", "height", "font-weight", "font-style"),
    *(f"{edge}-{side}" for edge in ("border", "padding") for side in ("left", "right")),
    *(f"{edge}-{side}" for edge in ("border", "padding") for side in ("top", "bottom")),
    *("margin-left", "margin-right", "font-family", "font-size", "text-decoration"),
    *("background-color", "border", "border-radius", "padding", "font-variant-caps"),
}


def _keep_attribute(tag: str, name: str, value: str) -> str | None:
    # A picture from another host would tell that host who reads what.
    if tag == "img" and name == "src" and not re.fullmatch(r"/figures/[0-9a-f]{64}", value):
        return None
    return value


_CLEANER = nh3.Cleaner(
    tags=ALLOWED_TAGS,
    attributes={
        **dict.fromkeys(_MATHML_TAGS, _MATHML_ATTRIBUTES),
        **{cell: {"colspan", "rowspan", "scope", "style"} for cell in ("td", "th")},
        "a": {"href", "title"},
        "abbr": {"title"},
        "code": {"class"},
        "details": {"open"},
        "dfn": {"title"},
        "img": {"src", "alt", "title", "width", "height"},
        "ol": {"start"},
    },
    attribute_filter=_keep_attribute,
    filter_style_properties=_STYLES,
    url_schemes={"http", "https", "mailto"},
)

_FORMULA = re.compile(r"<math\b.*?<annotation[^>]*>(.*?)</annotation>.*?</math>", re.DOTALL)
_SLOT = re.compile(r'<div data-slot="(\d+)"></div>')


def sanitise(untrusted: str) -> str:
    return _CLEANER.clean(untrusted)


def restore_tex(trusted: str) -> str:
    """Return our own HTML with each formula as its TeX, which no new typesetter changes."""
    return _FORMULA.sub(r"\1", trusted)


def to_plain_text(trusted: str) -> str:
    """Return our own HTML as one line of text, with each formula as its TeX."""
    text = nh3.clean(restore_tex(trusted), tags=set())
    return " ".join(html.unescape(text).split())


def write_question_slot(position: int) -> str:
    """Return a place-holder for a prompt. Sanitising leaves authors no way to write one."""
    return f'<div data-slot="{position}"></div>'


def fill_question_slots(trusted: str, prompts: Mapping[int, str]) -> str:
    return _SLOT.sub(lambda slot: prompts.get(int(slot[1]), ""), trusted)
