"""TeX as a list of commands and characters, and the ways to read a command's arguments."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

Tokens = list[str]

# Commands whose argument is words, each with the converter's command for that font.
TEXT_COMMANDS = {
    **dict.fromkeys((r"\text", r"\mbox", r"\hbox", r"\textnormal", r"\textup"), r"\text"),
    **{name: name for name in (r"\textrm", r"\textbf", r"\textit", r"\textsf", r"\texttt")},
    **{name: name for name in (r"\textsc", r"\emph")},
    r"\textsl": r"\textit",
}
ARGUMENT_COUNTS = {
    **dict.fromkeys(("^", "_", *TEXT_COMMANDS), 1),
    **{
        f"\\{name}": count
        for count, names in {
            1: "hat widehat bar overline underline tilde widetilde vec dot ddot check breve acute"
            " grave overrightarrow overleftarrow overbrace underbrace sqrt boxed cancel phantom"
            " mathbf mathrm mathit mathsf mathtt mathcal mathscr mathbb mathfrak boldsymbol bm"
            " mathop mathrel mathbin operatorname pmod",
            2: "frac dfrac tfrac cfrac binom dbinom tbinom overset underset stackrel textcolor",
        }.items()
        for name in names.split()
    },
}

_TOKEN = re.compile(r"\\verb([^A-Za-z\s]).*?\1|\\[A-Za-z]+|\\.|#[1-9]|\s+|.", re.DOTALL)
_COMMENT = re.compile(r"%[^\n]*")
_LENGTH = re.compile(r" ?([-+]? ?(?:\d+[.,]?\d*|[.,]\d+)) ?(em|ex|mu|pt|pc|px|in|cm|mm)")
_EMS = {"em": 1, "ex": 0.43, "mu": 1 / 18, "pt": 0.1, "pc": 1.2, "px": 1 / 16}
_EMS |= {"in": 7.2, "cm": 7.2 / 2.54, "mm": 0.72 / 2.54}
_NESTING = {"{": 1, r"\begin": 1, r"\left": 1, "}": -1, r"\end": -1, r"\right": -1}


class TexError(ValueError):
    pass


def tokenise(tex: str) -> Tokens:
    return [token for token in _scan(tex) if not _is_comment(token)]


def loses_percent_sign(tex: str) -> bool:
    """Say whether a formula has something like 5%, where TeX would start a comment."""
    tokens = list(_scan(tex)) if "%" in tex else []
    return any(
        _is_comment(token) and "".join(tokens[max(at - 2, 0) : at]).rstrip()[-1:].isdigit()
        # After a space, with words and another line to follow, it is a real comment.
        for at, token in enumerate(tokens)
        if tokens[at - 1].isdigit() or at == len(tokens) - 1
    )


def _scan(tex: str) -> Iterator[str]:
    """As in MathJax, a % within \\text{…} is a percent sign."""
    at, depth_in_text, last = 0, 0, ""
    while found := _TOKEN.match(tex, at):
        token, at = " " if found[0].isspace() else found[0], found.end()
        if token == "%" and not depth_in_text and (comment := _COMMENT.match(tex, at - 1)):
            token, at = f"{comment[0]}\n", comment.end()
        elif token == "{" and (depth_in_text or last in TEXT_COMMANDS):
            depth_in_text += 1
        elif token == "}" and depth_in_text:
            depth_in_text -= 1
        last = last if token == " " else token
        yield token


def _is_comment(token: str) -> bool:
    return token[0] == "%" and len(token) > 1


def is_command(token: str) -> bool:
    return token[:1] == "\\" and token[1:].isalpha()


def join(pieces: Iterable[str]) -> str:
    """Write tokens or longer pieces as TeX, keeping a command apart from a letter after it."""
    written: list[str] = []
    for piece in filter(None, pieces):
        if written and piece[0].isalpha() and re.search(r"\\[A-Za-z]+$", written[-1][-40:]):
            written.append(" ")
        written.append(piece)
    return "".join(written)


def split(tokens: Sequence[str], separators: Collection[str]) -> list[Tokens]:
    """Split at the separators that are in no group, environment or \\left … \\right."""
    parts: list[Tokens] = [[]]
    depth = 0
    for token in tokens:
        depth += _NESTING.get(token, 0)
        if token in separators and not depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def is_blank(tokens: Iterable[str]) -> bool:
    return all(token == " " for token in tokens)


def read_ems(text: str) -> float | None:
    """Return a length such as 3pt in ems, or None if the text isn't a length."""
    found = _LENGTH.fullmatch(text.strip())
    return float(found[1].replace(",", ".").replace(" ", "")) * _EMS[found[2]] if found else None


class Reader:
    """Hands out tokens from left to right. `command` is the last one, which errors name."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self._left = list(reversed(tokens))
        self.command = ""

    def __iter__(self) -> Iterator[str]:
        while self._left:
            self.command = self._left.pop()
            yield self.command

    def put_back(self, tokens: Sequence[str]) -> None:
        self._left += reversed(tokens)

    @property
    def next_token(self) -> str:
        """The next token that isn't a space, or nothing. No token is taken."""
        return next((token for token in reversed(self._left) if token != " "), "")

    def peek(self) -> str:
        """Skip spaces, and return the next token without taking it."""
        while self._left and self._left[-1] == " ":
            self._left.pop()
        return self._left[-1] if self._left else ""

    def take_if(self, token: str) -> bool:
        return self.peek() == token and bool(self._left.pop())

    def argument(self) -> Tokens:
        if self.peek() in ("", "}"):
            raise TexError(f"{self.command} needs an argument after it.")
        return self.until("}") if self.take_if("{") else [self._left.pop()]

    def operand(self) -> Tokens:
        """Take an argument that may be a command with arguments of its own: \\bm\\hat{x}."""
        count = ARGUMENT_COUNTS.get(self.peek(), 0)
        tokens = self.argument()
        for _ in range(count):
            tokens += ["{", *self.operand(), "}"]
        return tokens

    def word(self) -> str:
        return "".join(self.argument()).strip()

    def optional(self) -> Tokens | None:
        return self.until("]") if self.take_if("[") else None

    def until(self, closer: str) -> Tokens:
        """Take everything up to a closer that is outside braces, and drop the closer."""
        taken, depth = list[str](), 0
        while self._left:
            token = self._left.pop()
            if token == closer and not depth:
                return taken
            depth += (token == "{") - (token == "}")
            taken.append(token)
        raise TexError(f"a closing {closer} is missing.")

    def rest(self) -> Tokens:
        """Take all that a switch such as \\large applies to."""
        taken, depth = list[str](), 0
        while self._left and (depth or self._left[-1] not in (r"\right", r"\middle", r"\over")):
            taken.append(self._left.pop())
            depth += _NESTING.get(taken[-1], 0)
        return taken

    def ems(self) -> float:
        if self.peek() == "{":
            text = self.word()
        else:
            found = _LENGTH.match("".join(self._left[:-30:-1]))
            text = "".join(self._left.pop() for _ in found[0]) if found else ""
        if (length := read_ems(text)) is None:
            raise TexError(f"{self.command} needs a length, such as 1em or 3pt.")
        return length

    def environment(self, name: str) -> Tokens:
        """Take an environment's body, and drop its \\end."""
        taken, depth = list[str](), 0
        while self._left:
            token = self._left.pop()
            if token == r"\end" and not depth:
                if (closed := self.word()) != name:
                    raise TexError(rf"\begin{{{name}}} is closed by \end{{{closed}}}.")
                return taken
            depth += (token == r"\begin") - (token == r"\end")
            taken.append(token)
        raise TexError(rf"\end{{{name}}} is missing.")
