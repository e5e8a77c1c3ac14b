"""MyST's directives for figures, callouts, maths and code, as the Pandoc forms that they match."""

import re

from markdown_it.rules_block import StateBlock

from authoring.parsing.lines import push_paragraph, text_of

_OPENING = re.compile(r"(`{3,}|~{3,}|:{3,}) *\{([a-z][\w:-]*)\} *(.*)")
_OPTION = re.compile(r":([\w-]+):(?: +(.*))?")
_YAML_OPTION = re.compile(r"([\w-]+):(?: +(.*))?")
# Each directive's class of div, and its title if that isn't the class's own.
_BOXES = {
    **{
        name: (f"callout-{name}", "") for name in ("note", "tip", "important", "warning", "caution")
    },
    "admonition": ("callout-note", ""),
    "seealso": ("callout-note", "See also"),
    "hint": ("callout-tip", "Hint"),
    "attention": ("callout-important", "Attention"),
    "danger": ("callout-caution", "Danger"),
    "error": ("callout-caution", "Error"),
    **dict.fromkeys(("dropdown", "toggle"), ("deeper", "")),
}
_CODE = ("code", "code-block", "code-cell", "sourcecode")
_DIRECTIVES = (*_BOXES, *_CODE, "figure", "image", "math")


def read_directive(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    opening = _OPENING.fullmatch(text_of(state, line))
    if opening is None or opening[2] not in _DIRECTIVES or state.is_code_block(line):
        return False
    fence, name, argument = opening.groups()
    if silent:
        return True
    closing = _find_closing(state, fence, line, end)
    if closing is None:
        # The stock rules report an unclosed div, and show an unclosed fence as code.
        return False
    options, first = _read_options(state, line + 1, closing)
    body = state.getLines(first, closing, state.sCount[line], True).strip("\n")
    label = "-".join((options.get("name") or options.get("label", "")).split())
    if name in _BOXES:
        _push_box(state, _describe_box(name, argument, label, options), line, first, closing)
    elif name in ("figure", "image"):
        listed = _write_attributes(label, {"fig-alt": options.get("alt", "")})
        picture = f"![{' '.join(body.split())}](<{argument}>)"
        push_paragraph(state, f"{picture}{{{listed}}}" if listed else picture, line, closing)
    elif name == "math":
        token = state.push("math_block", "math", 0)
        token.content = f"{argument}\n{body}" + (f"\n\\label{{{label}}}" if label else "")
        token.map, token.meta = [line, closing + 1], {"id": label}
    else:
        token = state.push("fence", "code", 0)
        listed = _write_attributes(label, {"lst-cap": options.get("caption", "")})
        token.info = f"{argument} {{{listed}}}" if listed else argument
        token.content, token.map = f"{body}\n", [line, closing + 1]
    state.line = closing + 1
    return True


def _find_closing(state: StateBlock, fence: str, line: int, end: int) -> int | None:
    """Find the closing fence. Nested fences of the same sign pair up, even at the same length."""
    # Remember a failed search. Otherwise each of many unclosed fences would read to the end.
    if state.env.get("unclosed_directive") == (fence[0], end):
        return None
    depth = 0
    for at in range(line + 1, end):
        text = text_of(state, at)
        if text.startswith(fence[:3]):
            is_bare = not text.strip(fence[0])
            if is_bare and len(text) >= len(fence) and not depth:
                return at
            if text.startswith(fence):
                depth += -1 if is_bare else 1
    state.env["unclosed_directive"] = fence[0], end
    return None


def _read_options(state: StateBlock, line: int, end: int) -> tuple[dict[str, str], int]:
    """Return the `:name: value` lines, or those between two ---, and the line after them."""
    is_yaml = line < end and text_of(state, line) == "---"
    options, at = {}, line + is_yaml
    while at < end and (
        found := (_YAML_OPTION if is_yaml else _OPTION).fullmatch(text_of(state, at))
    ):
        options[found[1]], at = (found[2] or "").strip("\"'"), at + 1
    if is_yaml:
        return (options, at + 1) if at < end and text_of(state, at) == "---" else ({}, line)
    return options, at


def _describe_box(name: str, title: str, label: str, options: dict[str, str]) -> str:
    classes = options.get("class", "").replace(",", " ").split()
    style, default_title = _BOXES[name]
    if name == "admonition":
        style = next((_BOXES[item][0] for item in classes if item in _BOXES), style)
    collapse = "true" if {"dropdown", "toggle"} & set(classes) else ""
    listed = _write_attributes(label, {"title": title or default_title, "collapse": collapse})
    return f"{{.{style} {listed}}}"


def _write_attributes(label: str, values: dict[str, str]) -> str:
    quoted = {name: value.replace('"', '\\"') for name, value in values.items() if value}
    items = [f'{name}="{value}"' for name, value in quoted.items()]
    return " ".join([f"#{label}", *items] if label else items)


def _push_box(state: StateBlock, attributes: str, line: int, first: int, closing: int) -> None:
    start = state.push("div_start", "div", 0)
    start.info, start.map = attributes, [line, line + 1]
    outer, state.lineMax = state.lineMax, closing
    # The parser's limit on nesting goes by this level.
    state.level += 1
    state.md.block.tokenize(state, first, closing)
    state.level -= 1
    state.lineMax = outer
    state.push("div_end", "div", 0).map = [closing, closing + 1]
