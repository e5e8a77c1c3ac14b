"""Markup that lessons don't have. It is shown as it was typed, and its author is told so."""

import re
from collections.abc import Sequence

from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

_LINE_START = r"(?<![^\n])"
_TEX_LIKE = r"(?:\\[A-Za-z]|[\w)}][\^_][\w{\\(-])"
# By the character that each starts with. A message follows the quoted text.
_PATTERNS = {
    "{": [
        (r"\{[a-z][\w:-]{0,40}\}`[^`\n]{1,200}`", "is a MyST role{roles}"),
        (r"\{\{<", ""),
        (r"(?<![`)\]])\{(?:#|\.[A-Za-z]|: ?[.#])[^\n{}]{1,200}\}", "labels nothing{typed}"),
        (r"\{%[^\n%]{0,200}%\}", "is a template's tag, which isn't run{typed}"),
    ],
    ":": [
        (r"(?<!\w):[a-z][\w:-]{0,40}:`[^`\n]{1,200}`", "is a reStructuredText role{roles}"),
    ],
    "\\": [
        (r"\\@ref\([^\n)]{1,100}\)", "is a bookdown reference{roles}"),
        (
            r"(?<![\w:.\\])\\[A-Za-z]{2,40}(?![\\.]\w)(?:\{[^\n{}$]{0,60}\})?"
            r"|\\[A-Za-z]{2,40}\{[^\n{}$]{0,60}\}",
            "is TeX outside a formula{typed} Put maths between dollars, and use Markdown for text.",
        ),
    ],
    "$": [
        (r"\$`[^`\n]{1,200}`\$", "is GitHub's maths{typed} Remove its backticks."),
        (
            rf"(?<!\$)\$(?![$\d])(?=[^$\n]{{0,200}}?{_TEX_LIKE}| \w+ ?[=<>]| \w \$)"
            r"[^$\n`]{1,200}\$(?!\$)",
            "isn't a formula{typed} Leave no space inside its dollars, and no digit after them.",
        ),
    ],
    "!": [(rf"{_LINE_START}!!! \w+", "opens a MkDocs callout{callouts}")],
    "[": [
        (rf"{_LINE_START}\[![A-Za-z]{{3,20}}\](?![(\[])", "opens a GitHub callout{callouts}"),
        (r"\[\^\w{1,100}\](?![(\[*+])", "has no note{typed} Define it in a paragraph of its own."),
    ],
}
_ENDINGS = {
    "typed": ", so it is shown as typed.",
    "roles": ", so it is shown as typed. Use a Markdown link, @fig-name or \\eqref{name}.",
    "callouts": ", so it is shown as typed. Write ::: {.callout-note}.",
}
_COMPILED = {
    first: [(re.compile(pattern), message) for pattern, message in patterns]
    for first, patterns in _PATTERNS.items()
}
# These start with a character at which the parser doesn't stop, so they are found by line.
_LINES = [
    (
        re.compile(r"^(?=.*\|)[|+: ]*--[-|+: ]*$", re.MULTILINE),
        "makes no table{typed} Give it as many cells as the row above, with | between them.",
    ),
    (
        re.compile(r"(?<!\S)\*\*(?:\w[^*\n]{0,200} | \w[^*\n]{0,200}\w)\*\*(?!\w+\*\*)"),
        "isn't bold{typed} Leave no space inside its asterisks.",
    ),
    (
        re.compile(r"^(?:#{1,6}|[-*+]|\d+\.)(?=\xa0)", re.MULTILINE),
        "has a no-break space after it{typed} Retype the space.",
    ),
    (re.compile(r"^\([\w:.-]{1,100}\)=$", re.MULTILINE), "is a MyST label{typed} Write {{#name}}."),
    (re.compile(r"^\.\. [\w:-]{1,40}::", re.MULTILINE), "is a reStructuredText directive{typed}"),
]
_SETTING = r"[A-Za-z_][\w-]*:(?: [^\n]*)?\n"
# As Pandoc has it: after a blank line, and with no blank line under the opening dashes.
_YAML_BLOCK = re.compile(
    rf"(?<=\n\n)--- *\n{_SETTING}(?:{_SETTING}|(?:[ \t#]|- )[^\n]*\n|\n){{0,200}}+"
    r"(?:---|\.\.\.) *$",
    re.MULTILINE,
)
_UNDRAWN = re.compile(
    r"\{(mermaid|dot|tikz|ojs|eval-rst|include|literalinclude|toctree|tableofcontents|bibliography"
    r"|(?:list-|csv-)?table|margin|sidebar|epigraph|exercise|solution|tab-set|tab-item|tabbed"
    r"|grid|card|glossary|raw|only|topic|figure-md|video|iframe|youtube|\w+:[\w:]+)\}"
)


def read_foreign_markup(state: StateInline, silent: bool) -> bool:
    """Push the markup as one token, which is rendered as text and carries its warning."""
    for pattern, message in _COMPILED.get(state.src[state.pos], ()):
        if not silent and (found := pattern.match(state.src, state.pos, state.posMax)):
            token = state.push("foreign", "", 0)
            token.content, state.pos = found[0], found.end()
            token.info = _describe(found[0], message)
            return True
    return False


def find_foreign_lines(paragraph: str) -> list[tuple[int, str]]:
    """Return each warning with the number of lines above it."""
    paragraph = re.sub(r"`[^`\n]*`|\$[^$\n]*\$", "x", paragraph)
    return [
        (paragraph.count("\n", 0, found.start()), _describe(found[0], message))
        for pattern, message in _LINES
        if (found := pattern.search(paragraph))
    ]


def find_yaml_blocks(body: str, tokens: Sequence[Token]) -> list[tuple[int, str]]:
    """Return a warning, with its line, for each block of settings that was read as a rule."""
    rules = {token.map[0] for token in tokens if token.type == "hr" and token.map}
    lines = (body.count("\n", 0, found.start()) for found in _YAML_BLOCK.finditer(body))
    message = (
        "this block of settings is shown as a rule and text. Move it into the front matter at the "
        "top, or put it in a ```yaml fence to show it as code."
    )
    return [(line + 1, message) for line in lines if line in rules] if rules else []


def describe_foreign_fence(info: str) -> str:
    """Return a warning for a fence that another tool would draw or run, or nothing."""
    found = _UNDRAWN.match(info.strip())
    return f"lessons have no {found[0]} blocks, so this one is shown as code." if found else ""


def _describe(markup: str, message: str) -> str:
    if not message:
        return "a {{< shortcode >}} isn't run, and is shown as you typed it."
    return f"{markup[:60]} {message.format(**_ENDINGS)}"
