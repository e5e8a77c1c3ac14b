"""The grammar of typed arithmetic, and the shapes that people read in more than one way."""

from collections.abc import Iterable

from lark import Lark, Token, Tree, UnexpectedInput

from quizzes.grading.typed.errors import Ambiguous, Unreadable
from quizzes.grading.typed.tokens import Piece

Branch = Tree[Token]

_PARSER = Lark(
    """
    ?sum: product | sum _PLUS product -> add | sum _MINUS product -> subtract
    ?product: signed | product _TIMES signed -> multiply | product _OVER signed -> divide
    ?signed: joined | _MINUS signed -> negate | _PLUS signed
    ?joined: plain | summed
    ?plain: power | plain power -> join
    ?summed: total | plain total -> join | summed total -> join
    total: _SIGMA plain
    ?power: bare | bracketed | bracketed _CARET exponent -> raise
    ?bracketed: group | group _BANG -> factorial | group _DEGREE -> degrees
    ?exponent: power | _MINUS exponent -> negate | _PLUS exponent

    // What can follow a function's name without brackets.
    ?bare: suffixed | suffixed _CARET exponent -> raise
        | callee bare -> bare_call | powered bare -> bare_call | powered arguments -> call
    ?suffixed: atom | atom _BANG -> factorial | atom _DEGREE -> degrees
    ?atom: leaf | callee arguments -> call
        | _FRAC group group -> fraction | _BINOM group group -> binomial

    callee: FUNCTION | FUNCTION _BASE (leaf | group)
    powered: callee _CARET (index | _OPEN index _CLOSE)
    ?index: numeral | _MINUS numeral -> negate
    arguments: _OPEN sum (_COMMA sum)* _CLOSE
    group: _OPEN sum _CLOSE
    ?leaf: numeral | NAME -> name | CONSTANT -> constant
    ?numeral: NUMBER -> number

    %declare NUMBER NAME CONSTANT FUNCTION _PLUS _MINUS _TIMES _OVER _CARET _OPEN _CLOSE
    %declare _COMMA _BANG _DEGREE _BASE _FRAC _BINOM _SIGMA
    """,
    start="sum",
    parser="lalr",
    lexer="basic",
)

_LETTERS = ("name", "constant")
_CALLS = ("call", "bare_call")
_UNCLEAR_EXPONENT = "It isn't clear where the exponent ends. Put it in brackets."
_UNCLEAR_ARGUMENT = "It isn't clear how far the function reaches. Put brackets after it."


def parse_pieces(pieces: Iterable[Piece]) -> Branch:
    parser = _PARSER.parse_interactive()
    try:
        for piece in pieces:
            parser.feed_token(Token(piece.type, piece.value, piece.start, end_pos=piece.end))
        tree: Branch = parser.feed_token(Token("$END", ""))
    except UnexpectedInput as error:
        raise Unreadable("That looks unfinished, or a sign is out of place.") from error
    return tree


def refuse_unclear(tree: Branch) -> None:
    """Raise Ambiguous if the top of this tree has no usual reading."""
    parts = list_branches(tree)
    if tree.data == "join":
        _refuse_unclear_product(*parts)
    runs_on = tree.data == "raise" or (tree.data == "join" and parts[1].data == "group")
    if runs_on and parts[0].data in _CALLS and first_token(parts[0]).value == "sum":
        raise Ambiguous("It isn't clear how far the sum reaches. Put all of it in brackets.")
    if tree.data == "raise" and unsigned(parts[1]).data == "factorial":
        raise Ambiguous("a^b! could be a^(b!) or (a^b)!. Add brackets.")
    if tree.data == "divide" and parts[1].data == "number" and _ends_in_power_one(parts[0]):
        raise Ambiguous("a^1/2 could be a^(1/2) or (a^1)/2. Add brackets to show the exponent.")


def find_doubt(tree: Branch) -> str | None:
    """Return a message if this tree has a usual reading, but people often mean another."""
    for branch in tree.iter_subtrees():
        parts = list_branches(branch)
        if branch.data == "join" and _exponent_may_run_on(_last_factor(parts[0]), parts[1]):
            return _UNCLEAR_EXPONENT
        if branch.data == "divide" and _argument_may_run_on(_last_factor(parts[0]), parts[1]):
            return _UNCLEAR_ARGUMENT
    return None


def list_branches(tree: Branch) -> list[Branch]:
    return [child for child in tree.children if isinstance(child, Tree)]


def first_token(tree: Branch) -> Token:
    child = tree.children[0]
    return child if isinstance(child, Token) else first_token(child)


def unsigned(tree: Branch) -> Branch:
    return unsigned(list_branches(tree)[0]) if tree.data == "negate" else tree


def _refuse_unclear_product(left: Branch, right: Branch) -> None:
    last = _last_factor(left)
    first = right
    while first.data in ("raise", "factorial", "degrees"):
        first = list_branches(first)[0]
    if first.data == "number" and last.data in _LETTERS:
        raise Ambiguous("A number after a letter could be a factor or a power. Use * or ^.")
    if last.data == "bare_call" and first.data not in _CALLS:
        raise Ambiguous(_UNCLEAR_ARGUMENT)
    closed = last.data in ("group", "call", "factorial", "binomial")
    if first.data == "number" and not closed:
        raise Ambiguous("That could be one number or two. Remove the space, or put a sign there.")
    if last.data == "raise":
        base, exponent = list_branches(last)
        if base.children == ["e"] and unsigned(exponent).data == "number":
            raise Ambiguous(_UNCLEAR_EXPONENT)


def _exponent_may_run_on(last: Branch, following: Branch) -> bool:
    """Tell e^-kt and 2^3x from x^2y, p^kq^m and e^xe^y."""
    letter = list_branches(following)[0] if following.data == "raise" else following
    if last.data != "raise" or letter.data not in _LETTERS:
        return False
    base, signed = list_branches(last)
    exponent = unsigned(signed)
    if following.data == "raise" and (letter.children == ["e"] or base.data == "name"):
        return False
    touches = first_token(exponent).end_pos == first_token(letter).start_pos
    if exponent.data in _LETTERS:
        return touches or signed.data == "negate"
    is_scientific = first_token(base).value == 10 and signed.data == "negate"
    return exponent.data == base.data == "number" and touches and not is_scientific


def _argument_may_run_on(last: Branch, divisor: Branch) -> bool:
    """Tell sin pi/6 from √3/2, ln x/x and ln|x|/2."""
    if last.data != "bare_call" or first_token(last).value in ("sqrt", "cbrt", "sum", "mean"):
        return False
    return divisor.data == "number" and list_branches(last)[1].data != "call"


def _last_factor(tree: Branch) -> Branch:
    if tree.data in ("join", "multiply", "divide", "negate"):
        return _last_factor(list_branches(tree)[-1])
    return tree


def _ends_in_power_one(tree: Branch) -> bool:
    parts = list_branches(tree)
    if tree.data == "raise":
        return unsigned(parts[1]).data == "number" and bool(first_token(parts[1]).value == 1)
    return tree.data in ("join", "multiply", "negate") and _ends_in_power_one(parts[-1])
