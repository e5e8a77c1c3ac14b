"""Commands that the converter lacks, as macros made of those that it has."""

from courses.markup.tex.macros import Macro, read_macro, take_definitions
from courses.markup.tex.tokens import tokenise

_BODIES = {
    # Symbols
    **dict.fromkeys(("dotsb", "dotsm", "dotsi"), r"\cdots"),
    **dict.fromkeys(("dotsc", "dotso"), r"\ldots"),
    **dict.fromkeys(("intop", "smallint"), r"\int"),
    **dict.fromkeys(("arrowvert", "bracevert"), r"\vert"),
    "Arrowvert": r"\Vert",
    "centerdot": r"\cdot",
    "divsymbol": r"\div",
    "smallsetminus": r"\setminus",
    "smallsmile": r"\smile",
    "smallfrown": r"\frown",
    "shortmid": r"\mid",
    "nshortmid": r"\nmid",
    "shortparallel": r"\parallel",
    "nshortparallel": r"\nparallel",
    "thicksim": r"\sim",
    "thickapprox": r"\approx",
    "varpropto": r"\propto",
    "TeX": r"\text{TeX}",
    "LaTeX": r"\text{LaTeX}",
    "varliminf": r"\mathop{\underline{\mathrm{lim}}}",
    "varlimsup": r"\mathop{\overline{\mathrm{lim}}}",
    "varinjlim": r"\mathop{\underrightarrow{\mathrm{lim}}}",
    "varprojlim": r"\mathop{\underleftarrow{\mathrm{lim}}}",
    # Fonts
    **dict.fromkeys(("pmb", "mathbfit", "symbfit"), r"\boldsymbol"),
    **dict.fromkeys(("mathbbm", "mathds", "symbb"), r"\mathbb"),
    **dict.fromkeys(("mathup", "symup", "symrm"), r"\mathrm"),
    **dict.fromkeys(("mathbfup", "symbfup"), r"\mathbf"),
    **dict.fromkeys(("mathnormal", "symnormal"), "{#1}"),
    **{f"sym{font}": rf"\math{font}" for font in ("it", "frak", "scr", "cal", "sf", "tt")},
    **{f"mathbf{font}": rf"\boldsymbol{{\math{font}{{#1}}}}" for font in ("cal", "scr", "frak")},
    "mathbfsf": r"\boldsymbol{\mathsf{#1}}",
    "mit": r"\it",
    "Tiny": r"\tiny",
    # Layout
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    **dict.fromkeys(("matrix", "array"), r"\begin{matrix}#1\end{matrix}"),
    "pmatrix": r"\begin{pmatrix}#1\end{pmatrix}",
    "cases": r"\begin{cases*}#1\end{cases*}",
    "eqalign": r"\begin{aligned}#1\end{aligned}",
    "displaylines": r"\begin{gathered}#1\end{gathered}",
    **dict.fromkeys(("cr", "newline"), r"\\ "),
    "overunderset": r"\overset{#1}{\underset{#2}{#3}}",
    "stackbin": r"\mathbin{\overset{#1}{#2}}",
    "cancelto": r"{\cancel{#2}}^{\nearrow #1}",
    "ketbra": r"\vert #1\rangle\langle #2\vert",
    "strut": r"\mathstrut",
    **dict.fromkeys(("fbox", "framebox"), r"\boxed{\text{#1}}"),
    # Fine adjustments and hooks for scripts, which leave the formula's meaning as it is
    **dict.fromkeys(("llap", "rlap", "clap", "mathllap", "mathrlap", "mathclap"), "{#1}"),
    **dict.fromkeys(("vcenter", "ensuremath"), "{#1}"),
    **dict.fromkeys(("class", "cssId"), "{#2}"),
    "skew": "#2{#3}",
    **dict.fromkeys(
        ("hfil", "hfill", "hfilll", "allowbreak", "nobreak", "nonscript", "displaybreak"), ""
    ),
}
_DEFINITIONS = r"""
\newcommand{\smash}[2][]{{#2}}
\newcommand{\require}[1]{}
\newcommand{\label}[1]{}
\newcommand{\leftroot}[1]{}
\newcommand{\uproot}[1]{}
\newenvironment{math}{}{}
\newenvironment{displaymath}{}{}
\newenvironment{subequations}{}{}
"""

SYNONYMS: dict[str, Macro] = {f"\\{name}": read_macro(body) for name, body in _BODIES.items()}
take_definitions(tokenise(_DEFINITIONS), SYNONYMS)
