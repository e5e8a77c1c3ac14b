"""Rewrites the commands that the converter lacks, or reads differently from MathJax."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress

from courses.markup.tex.converter import Converter, can_convert
from courses.markup.tex.environments import NUMBERED, Environments
from courses.markup.tex.tokens import TEXT_COMMANDS, Reader, TexError, Tokens, join, read_ems
from courses.markup.tex.words import RESTORE_CHARACTERS, rewrite_verbatim, rewrite_words

_SIZES = {
    r"\tiny": 50,
    r"\scriptsize": 70,
    r"\footnotesize": 80,
    r"\small": 90,
    r"\normalsize": 100,
    r"\large": 120,
    r"\Large": 144,
    r"\LARGE": 173,
    r"\huge": 207,
    r"\Huge": 249,
}
_TAKES_BRACKET = re.compile(r"\\(?:left|right|middle|[bB]igg?[lrm]?)")
_ANGLES = {"<": r"\langle", ">": r"\rangle", r"\lt": r"\langle", r"\gt": r"\rangle"}
# Unicode's names for the bold form of each font. The converter drops the bold from these.
_BOLD_FONTS = {
    **dict.fromkeys((r"\mathcal", r"\mathscr"), "BOLD SCRIPT"),
    r"\mathfrak": "BOLD FRAKTUR",
    r"\mathsf": "SANS-SERIF BOLD",
}
_ENCLOSURES = {
    "box": r"\boxed",
    "updiagonalstrike": r"\cancel",
    "downdiagonalstrike": r"\bcancel",
    "top": r"\overline",
    "bottom": r"\underline",
}
_CSS_COLOUR = re.compile(r"[A-Za-z]+|#(?:[0-9a-fA-F]{3}){1,2}")
# Black, as on the white page that the author chose the background for.
_HIGHLIGHT = "background-color:{};color:black"


class Rewriter:
    """Turns one formula, whose macros have been expanded, into MathML."""

    def __init__(self, *, display: bool) -> None:
        self._converter = Converter(display=display)
        self._environments = Environments(self._converter, self._rewrite)

    def to_mathml(self, tokens: Tokens) -> str:
        names = re.findall(r"\\begin ?\{(\w+)", "".join(tokens)) if r"\begin" in tokens else []
        if r"\tag" in tokens and not NUMBERED.keys() & set(names):
            tex = self._environments.rewrite("equation*", tokens)
        else:
            tex = self._environments.stack_lines(tokens)
        return self._converter.convert(tex).translate(RESTORE_CHARACTERS)

    def _rewrite(self, tokens: Tokens) -> str:
        reader = Reader(tokens)
        return join(self._rewrite_token(token, reader) for token in reader)

    def _rewrite_token(self, token: str, reader: Reader) -> str:
        if token == "{":
            return f"{{{self._rewrite(reader.until('}'))}}}"
        if token[0] != "\\":
            return token
        if token in _COMMANDS:
            return _COMMANDS[token](self, reader)
        if token in TEXT_COMMANDS:
            return rewrite_words(reader.argument(), (TEXT_COMMANDS[token],), self._rewrite)
        if token in _SIZES:
            return self._converter.style(
                self._rewrite(reader.rest()), f"font-size:{_SIZES[token]}%"
            )
        if token.startswith(r"\verb") and not token[5:6].isalpha():
            return rewrite_verbatim(token[6:-1], r"\texttt")
        if _TAKES_BRACKET.fullmatch(token) and reader.peek() in _ANGLES:
            return token + _ANGLES[reader.word()]
        return token

    def _argument(self, reader: Reader) -> str:
        return self._rewrite(reader.operand())

    def _environment(self, reader: Reader) -> str:
        name = reader.word()
        return self._environments.rewrite(name, reader.environment(name))

    def _operator(self, reader: Reader) -> str:
        """Either \\operatorname, or \\mathop, which has limits and keeps its letters' font."""
        is_name = reader.command == r"\operatorname"
        command = r"\operatorname*" if not is_name or reader.take_if("*") else r"\operatorname"
        name = self._argument(reader)
        if is_name and can_convert(tex := f"{command}{{{name}}}"):
            return tex
        mathml = self._converter.convert(rf"\mathrm{{{name}}}" if is_name else name)
        return self._converter.insert(mathml, command)

    def _bold(self, reader: Reader) -> str:
        inner, bold = Reader(reader.operand()), list[str]()
        for token in inner:
            if token in _BOLD_FONTS:
                letters = (_embolden(letter, _BOLD_FONTS[token]) for letter in inner.argument())
                bold += ["{", *letters, "}"]
            elif _COMMANDS.get(token) is Rewriter._space:
                bold.append(self._space(inner))
            elif token.isdigit():
                bold.append(_embolden(token, "BOLD"))
            else:
                bold.append(r"\mathbf" if token == r"\mathrm" else token)
        return rf"\boldsymbol{{{self._rewrite(bold)}}}"

    def _colour(self, reader: Reader) -> str:
        is_switch = reader.command == r"\color"
        model, name = reader.optional(), reader.word()
        switch = rf"\color[{''.join(model)}]{{{name}}}" if model else rf"\color{{{name}}}"
        if model or can_convert(f"{switch} x"):
            return f"{switch} " if is_switch else f"{{{switch} {self._argument(reader)}}}"
        coloured = self._rewrite(reader.rest() if is_switch else reader.argument())
        return self._converter.style(coloured, f"color:{_check_colour(name)}")

    def _colour_box(self, reader: Reader) -> str:
        css = "padding:0.2em;"
        if reader.command == r"\fcolorbox":
            css += f"border:1px solid {_check_colour(reader.word())};"
        css += _HIGHLIGHT.format(_check_colour(reader.word()))
        words = rewrite_words(reader.argument(), (r"\text",), self._rewrite)
        return self._converter.style(words, css)

    def _bbox(self, reader: Reader) -> str:
        css = []
        for option in filter(None, map(str.strip, "".join(reader.optional() or ()).split(","))):
            if (ems := read_ems(option)) is not None:
                css.append(f"padding:{ems:.3g}em")
            elif re.fullmatch(r"border ?:[\w .#]+;?", option):
                css.append(option.rstrip(";"))
            else:
                css.append(_HIGHLIGHT.format(_check_colour(option)))
        return self._converter.style(self._argument(reader), ";".join(css))

    def _enclose(self, reader: Reader) -> str:
        notations = re.split("[ ,]+", reader.word())
        reader.optional()
        tex = self._argument(reader)
        for notation in notations:
            if notation in ("circle", "roundedbox"):
                radius = "50%" if notation == "circle" else "0.3em"
                css = f"padding:0.25em;border:1px solid;border-radius:{radius}"
                tex = self._converter.style(tex, css)
            elif notation in _ENCLOSURES:
                tex = f"{_ENCLOSURES[notation]}{{{tex}}}"
            else:
                raise TexError(rf"\enclose can't draw “{notation[:30]}”.")
        return f"{{{tex}}}"

    def _space(self, reader: Reader) -> str:
        reader.take_if("*")
        return rf"\hspace{{{reader.ems():.4f}em}}"

    def _raise(self, reader: Reader) -> str:
        is_words = reader.command == r"\raisebox"
        ems = reader.ems() * (-1 if reader.command == r"\lower" else 1)
        tokens = reader.argument()
        if is_words or tokens[-1:] in ([r"\hbox"], [r"\mbox"]):
            tokens = [r"\text", "{", *(tokens if is_words else reader.argument()), "}"]
        mathml = self._converter.convert(self._rewrite(tokens))
        return self._converter.insert(f'<mpadded voffset="{ems:.3g}em">{mathml}</mpadded>')

    def _rule(self, reader: Reader) -> str:
        lift = read_ems("".join(reader.optional() or ())) or 0
        ink = "" if reader.command == r"\Space" else ' style="background-color:currentColor"'
        size = f'width="{reader.ems():.3g}em" height="{reader.ems() + lift:.3g}em"'
        depth = max(-lift, 0) if reader.command == r"\rule" else reader.ems()
        return self._converter.insert(f'<mspace {size} depth="{depth:.3g}em"{ink}/>')

    def _root(self, reader: Reader) -> str:
        index = self._rewrite(reader.until(r"\of"))
        return rf"\sqrt[{{{index}}}]{{{self._argument(reader)}}}"

    def _build_relation(self, reader: Reader) -> str:
        above = self._rewrite(reader.until(r"\over"))
        return rf"\stackrel{{{above}}}{{{self._argument(reader)}}}"

    def _continued_fraction(self, reader: Reader) -> str:
        reader.optional()
        return r"\cfrac"

    def _brace(self, reader: Reader) -> str:
        tex = f"{reader.command}{{{self._argument(reader)}}}"
        reader.take_if(r"\limits")
        return tex

    def _negation(self, reader: Reader) -> str:
        while reader.take_if(r"\!"):
            continue
        return r"\not"

    def _character(self, reader: Reader) -> str:
        while reader.optional() is not None:
            continue
        code = reader.word()
        with suppress(ValueError, OverflowError):
            character = chr(int(code[1:], 16) if code[:1] in "xX" else int(code))
            if character.isprintable():
                return rewrite_verbatim(character, r"\text")
        raise TexError(
            rf"\unicode{{{code[:20]}}} isn't a character. Write it like \unicode{{x3b1}}."
        )


_COMMANDS: dict[str, Callable[[Rewriter, Reader], str]] = {
    f"\\{name}": method
    for names, method in {
        "begin": Rewriter._environment,
        "operatorname mathop": Rewriter._operator,
        "boldsymbol bm": Rewriter._bold,
        "color textcolor": Rewriter._colour,
        "colorbox fcolorbox": Rewriter._colour_box,
        "bbox": Rewriter._bbox,
        "enclose": Rewriter._enclose,
        "hspace mspace kern mkern hskip mskip": Rewriter._space,
        "raise lower raisebox": Rewriter._raise,
        "rule Rule Space": Rewriter._rule,
        "root": Rewriter._root,
        "buildrel": Rewriter._build_relation,
        "cfrac": Rewriter._continued_fraction,
        "overbrace underbrace": Rewriter._brace,
        "not": Rewriter._negation,
        "unicode": Rewriter._character,
    }.items()
    for name in names.split()
}


def _embolden(token: str, font: str) -> str:
    if not (token.isascii() and token.isalnum()):
        return token
    name = unicodedata.name(token).replace("LATIN ", "").replace("LETTER ", "")
    return unicodedata.lookup(f"MATHEMATICAL {'BOLD' if token.isdigit() else font} {name}")


def _check_colour(name: str) -> str:
    if not _CSS_COLOUR.fullmatch(name):
        raise TexError(f"“{name[:30]}” isn't a colour. Write a name, or the likes of #ff8800.")
    return name
