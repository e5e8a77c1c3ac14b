"""Reads definitions such as \\newcommand, and expands their uses."""

from collections.abc import Mapping
from dataclasses import dataclass

from courses.markup.tex.tokens import (
    ARGUMENT_COUNTS,
    Reader,
    TexError,
    Tokens,
    is_command,
    tokenise,
)

MAX_EXPANDED_TOKENS = 50_000
DEFINING_COMMANDS = (
    *(r"\newcommand", r"\renewcommand", r"\providecommand", r"\def", r"\gdef", r"\let"),
    *(r"\DeclareMathOperator", r"\DeclarePairedDelimiter", r"\definecolor"),
    *(r"\newenvironment", r"\renewenvironment"),
)

# Put before a command that \let copied, which keeps its meaning even if it is then redefined.
_ORIGINAL = "\0"


@dataclass(frozen=True)
class Macro:
    body: Tokens
    argument_count: int = 0
    # If there is one, the first argument is optional and goes in square brackets.
    default: Tokens | None = None
    # What stands in for the body when a star follows the name.
    starred_body: Tokens | None = None


# By command, or by "\begin name", "\end name" or "\color name".
Macros = Mapping[str, Macro]


def read_macro(body: str) -> Macro:
    """Make a macro that takes as many arguments as its body names."""
    tokens = tokenise(body)
    return Macro(tokens, max((int(token[1]) for token in tokens if _is_slot(token)), default=0))


def take_definitions(tokens: Tokens, macros: dict[str, Macro]) -> Tokens:
    """Add a formula's definitions to the macros, and return the rest of the formula."""
    reader, rest = Reader(tokens), []
    for token in reader:
        if token in DEFINING_COMMANDS:
            macros |= _read_definition(token, reader, macros)
        else:
            rest.append(token)
    return rest


def _read_definition(command: str, reader: Reader, macros: Macros) -> Macros:
    star = "*" if reader.take_if("*") else ""
    name = reader.word()
    if command == r"\definecolor":
        return {rf"\color {name}": Macro(["[", *reader.argument(), "]{", *reader.argument(), "}"])}
    if command.endswith("environment"):
        opening = _read_counted(reader)
        return {rf"\begin {name}": opening, rf"\end {name}": Macro(reader.argument())}
    if name[:1] != "\\" or len(tokenise(name)) != 1:
        raise TexError(rf"{command} needs a name, such as \norm, after it.")
    match command:
        case r"\let":
            reader.take_if("=")
            other = reader.word()
            return {name: macros.get(other, Macro([_ORIGINAL + other]))}
        case r"\def" | r"\gdef":
            slots = [token for token in reader.until("{") if token != " "]
            if not all(map(_is_slot, slots)):
                raise TexError(f"only #1, #2 and so on can follow {command}{name}.")
            return {name: Macro(reader.until("}"), len(slots))}
        case r"\DeclareMathOperator":
            return {name: Macro([r"\operatorname", *star, "{", *reader.argument(), "}"])}
        case r"\DeclarePairedDelimiter":
            left, right = reader.argument(), reader.argument()
            stretched = [r"\left", *left, "#1", r"\right", *right]
            return {name: Macro([*left, "#1", *right], 1, starred_body=stretched)}
    macro = _read_counted(reader)
    return {} if command == r"\providecommand" and name in macros else {name: macro}


def _read_counted(reader: Reader) -> Macro:
    count = "".join(reader.optional() or "0").strip()
    if count not in list("0123456789"):
        raise TexError(f"{reader.command} takes from 0 to 9 arguments, as in [2].")
    default, body = reader.optional(), reader.argument()
    used = max((int(token[1]) for token in body if _is_slot(token)), default=0)
    return Macro(body, max(int(count), used), default)


def _is_slot(token: str) -> bool:
    return token[0] == "#" and len(token) == 2


class Expander:
    """Expands one formula, and gives up if that makes too much text."""

    def __init__(self, macros: Macros) -> None:
        self._macros = macros
        self._tokens_left = MAX_EXPANDED_TOKENS

    def expand(self, tokens: Tokens) -> Tokens:
        reader, expanded = Reader(tokens), list[str]()
        for token in reader:
            if token in self._macros:
                reader.put_back(self._call(token, reader))
            elif token in (r"\begin", r"\end", r"\color", r"\textcolor") and reader.peek() == "{":
                expanded += self._expand_named(token, reader)
            else:
                expanded.append(token.removeprefix(_ORIGINAL))
                expanded += self._expand_arguments(expanded[-1], reader)
        return expanded

    def _expand_named(self, command: str, reader: Reader) -> Tokens:
        name = self.expand(reader.argument())
        key = f"{command.replace('text', '')} {''.join(name).strip()}"
        if key not in self._macros:
            return [command, "{", *name, "}"]
        if command.endswith("color"):
            return [command, *"".join(self._macros[key].body)]
        reader.put_back(self._call(key, reader))
        return []

    def _expand_arguments(self, command: str, reader: Reader) -> Tokens:
        """In \\frac\\a\\b, each macro is a whole argument however long its expansion is."""
        expanded: Tokens = []
        for _ in range(ARGUMENT_COUNTS.get(command, 0)):
            if command in ("^", "_") and not is_command(reader.next_token):
                break
            if reader.peek() == "{":
                expanded += ["{", *self.expand(reader.argument()), "}"]
            elif reader.peek() in self._macros:
                body = self._call(reader.word(), reader)
                # An alias such as \mb for \mathbf still has its own argument to take.
                if len(body) == 1:
                    reader.put_back(body)
                    break
                expanded += ["{", *self.expand(body), "}"]
            elif reader.peek().isalnum():
                expanded += reader.argument()
            else:
                break
        return expanded

    def _call(self, name: str, reader: Reader) -> Tokens:
        macro, arguments = self._macros[name], []
        reader.command = name
        reader.peek()
        body = macro.starred_body if macro.starred_body and reader.take_if("*") else macro.body
        if macro.default is not None:
            given = reader.optional()
            arguments.append(macro.default if given is None else given)
        arguments += [reader.argument() for _ in range(macro.argument_count - len(arguments))]
        slots = {f"#{number}": tokens for number, tokens in enumerate(arguments, start=1)}
        filled: Tokens = []
        for token in body:
            # An argument that fills another command's argument stays in one piece.
            whole = token in slots and bool(filled) and filled[-1] in ARGUMENT_COUNTS
            filled += ["{", *slots[token], "}"] if whole else slots.get(token, [token])
            if len(filled) > self._tokens_left:
                break
        self._tokens_left -= len(filled) + 1
        if self._tokens_left < 0:
            raise TexError(f"{name} expands without end, or to too much text.")
        return filled
