"""Slips in sums, products, powers and brackets. Each rule changes one part of a step."""

from collections.abc import Iterator
from decimal import Decimal

from quizzes.grading.slips.changes import (
    COMMON,
    FAR_FETCHED,
    OCCASIONAL,
    RARE,
    Change,
    Site,
    Traits,
)
from quizzes.grading.slips.families import Family
from quizzes.grading.slips.trees import (
    ONE,
    PRODUCT,
    SUM,
    TWO,
    call,
    is_call,
    join_chain,
    number,
    split_chain,
    with_operand,
)
from quizzes.grading.typed.expressions import Expression, Name, Number, Operation, list_names

_FAIRLY_COMMON, _FAIRLY_RARE = COMMON + 0.75, OCCASIONAL + 0.75
_TOTALS = ("sum", "mean")
_NOT_LINEAR = ("^", "sqrt", "ln", "exp", "abs", "norm", "sin", "cos", "det", "inverse", "sd")


def change_terms(site: Site) -> Iterator[Change]:
    node = site.node
    if isinstance(node, Operation) and node.operator == "negate":
        yield Change(Family.WRONG_SIGN, COMMON, node.operands[0])
    terms = split_chain(node, SUM)
    if len(terms) < 2 or site.continues(SUM):
        return
    if len(terms) == 2 and terms[1][1]:
        (left, _), (right, _) = terms
        if left == ONE:
            yield Change(Family.COMPLEMENT, COMMON, right)
        if right != ONE and not site.is_under("abs"):
            rarity = OCCASIONAL if left == ONE else COMMON
            yield Change(Family.REVERSED_DIFFERENCE, rarity, call("-", right, left))
    for at, (term, is_subtracted) in enumerate(terms):
        before, after = terms[:at], terms[at + 1 :]
        # Few people drop the first term of a difference, or the second of 1 - p.
        is_odd = (at == 0 and terms[1][1]) or [*before, *after] == [(ONE, False)]
        rest = join_chain([*before, *after], SUM)
        rarity = RARE if is_odd else OCCASIONAL if term == ONE else COMMON
        yield Change(Family.TERM_LEFT_OUT, rarity, rest)
        flipped = join_chain([*before, (term, not is_subtracted), *after], SUM)
        yield Change(Family.WRONG_SIGN, COMMON if at and term != ONE else OCCASIONAL, flipped)
    if len(terms) == 2 and not terms[1][1] and ONE not in (terms[0][0], terms[1][0]):
        yield Change(Family.WRONG_OPERATION, RARE, join_chain(terms, PRODUCT))


def change_factors(site: Site) -> Iterator[Change]:
    node = site.node
    if not isinstance(node, Operation) or node.operator not in PRODUCT:
        return
    left, right = node.operands
    if node.operator == "/":
        is_constant = isinstance(right, Number)
        yield Change(Family.UPSIDE_DOWN, RARE if is_constant else COMMON, call("/", right, left))
        if isinstance(left, Operation) and left.operator == "*" and not is_constant:
            tree = call("/", with_operand(left, 1, right), left.operands[1])
            yield Change(Family.UPSIDE_DOWN, OCCASIONAL, tree)
    if not isinstance(left, Number) and not isinstance(right, Number):
        # Two similar quantities, such as two chances or two lengths, are often added by mistake.
        is_pair = node.operator == "*" and _are_alike(left, right, site)
        tree = call(SUM[node.operator == "/"], left, right)
        yield Change(Family.WRONG_OPERATION, OCCASIONAL if is_pair else RARE, tree)
    if site.continues(PRODUCT):
        return
    factors = split_chain(node, PRODUCT)
    for at, (factor, is_divisor) in enumerate(factors):
        before, after = factors[:at], factors[at + 1 :]
        rest = join_chain([*before, *after], PRODUCT)
        if is_divisor:
            yield Change(Family.DIVISOR_LEFT_OUT, COMMON, rest)
        else:
            others = [*before, *after]
            is_odd = all(divides or isinstance(other, Number) for other, divides in others)
            yield Change(Family.FACTOR_LEFT_OUT, RARE if is_odd else COMMON, rest)
        if at:
            swapped = join_chain([*before, (factor, not is_divisor), *after], PRODUCT)
            yield Change(Family.WRONG_OPERATION, OCCASIONAL, swapped)


def _are_alike(left: Expression, right: Expression, site: Site) -> bool:
    if isinstance(left, Name) and isinstance(right, Name):
        return all(side.is_variable and site.traits[side.name].is_share for side in (left, right))
    return isinstance(left, Operation) and is_call(right, left.operator)


def drop_weights(site: Site) -> Iterator[Change]:
    """A plain average is taken where the values should be weighted or pooled."""
    match site.node:
        case Operation("/", (Operation("sum", (Operation("*", sides),)), Operation("sum", (by,)))):
            for values in (side for side in sides if by in sides and side != by):
                yield Change(Family.UNWEIGHTED, COMMON, call("mean", values))
        case Operation("sum", (Operation("*", sides),)) | Operation("dot", sides):
            for weights, values in (sides, sides[::-1]):
                is_named = isinstance(weights, Name) and weights.name in site.traits
                if is_named and site.traits[list_names(weights)[0]].is_share:
                    yield Change(Family.UNWEIGHTED, OCCASIONAL, call("mean", values))
        case Operation("/", (Operation("+", (left, right)), Operation("+" | "-") as total)):
            (first, _), (second, is_subtracted), *_ = split_chain(total, SUM)
            if is_subtracted:
                return
            if isinstance(left, Operation) and isinstance(right, Operation):
                pairs = zip(left.operands, right.operands, strict=False)
                for pair in pairs if left.operator == right.operator == "*" else ():
                    if {*list_names(pair[0])}.isdisjoint(list_names(total)):
                        yield Change(Family.UNWEIGHTED, COMMON, call("/", call("+", *pair), TWO))
            else:
                both = call("+", call("/", left, first), call("/", right, second))
                yield Change(Family.UNWEIGHTED, OCCASIONAL, call("/", both, TWO))


def change_powers(site: Site) -> Iterator[Change]:
    match site.node:
        case Operation("^", (base, power)):
            if power != TWO:
                yield Change(Family.POWER_LEFT_OUT, OCCASIONAL, base)
            yield Change(Family.TIMES_FOR_POWER, OCCASIONAL, call("*", base, power))
            for step in (-1, 1):
                # Hardly anyone cubes what should be squared.
                rarity = FAR_FETCHED if power == TWO else OCCASIONAL
                yield Change(Family.WRONG_POWER, rarity, call("^", base, shift(power, step)))
            if power == TWO and site.is_under(*_TOTALS):
                yield Change(Family.SQUARE_LEFT_OUT, OCCASIONAL, call("abs", base))
            if power == TWO and isinstance(base, Name):
                # A calculator takes -3² for -9.
                yield Change(Family.WRONG_SIGN, RARE, call("*", base, call("abs", base)))
        case Operation("dot", (left, right)) if left == right:
            yield Change(Family.EXTRA_ROOT, OCCASIONAL, call("norm", left))
        case Operation("sqrt", (inner,)):
            yield Change(Family.WRONG_OPERATION, FAR_FETCHED, call("/", inner, TWO))


def drop_brackets(site: Site) -> Iterator[Change]:
    """An operation on a bracket reaches only the nearest thing in it."""
    node = site.node
    if not isinstance(node, Operation):
        return
    if node.operator in (*PRODUCT, "@", "^", "-"):
        on_left, on_right = _reach(node, 0), _reach(node, 1)
        for tree in filter(None, (on_left, on_right)):
            yield Change(Family.MISSING_BRACKETS, COMMON, tree)
        if node.operator in PRODUCT and all(is_call(side, *SUM) for side in node.operands):
            (*before, last), (first, *after) = (split_chain(side, SUM) for side in node.operands)
            middle = call(node.operator, last[0], first[0]), last[1]
            tree = join_chain([*before, middle, *after], SUM)
            yield Change(Family.MISSING_BRACKETS, OCCASIONAL, tree)
    elif node.operator in ("negate", "sqrt", "ln", "exp") and (inside := _reach(node, 0)):
        yield Change(Family.MISSING_BRACKETS, OCCASIONAL, inside)
    if (
        node.operator in ("^", "sqrt")
        and len(factors := split_chain(node.operands[0], PRODUCT)) > 1
    ):
        for at, outside in enumerate(factors):
            raised = with_operand(node, 0, join_chain([*factors[:at], *factors[at + 1 :]], PRODUCT))
            links = [(raised, False), outside] if at else [outside, (raised, False)]
            yield Change(Family.MISSING_BRACKETS, OCCASIONAL, join_chain(links, PRODUCT))


def _reach(node: Operation, side: int) -> Expression | None:
    bracket = node.operands[side]
    if is_call(bracket, *SUM):
        signs = SUM
    elif is_call(bracket, *PRODUCT) and node.operator not in ("*", "@", "-", "negate"):
        signs = PRODUCT
    else:
        return None
    is_left = side == 0 and len(node.operands) == 2
    if is_left and node.operator in (("-",) if signs == SUM else PRODUCT):
        return None
    links = split_chain(bracket, signs)
    at = -1 if is_left else 0
    links[at] = with_operand(node, side, links[at][0]), links[at][1]
    return join_chain(links, signs)


def reorder_operations(site: Site) -> Iterator[Change]:
    """An operation takes in more than it should, or is done to each term of a sum."""
    match site.node:
        case Operation("+" | "-" as sign, (left, Operation("*" | "/" as by, (middle, right)))):
            yield Change(Family.WRONG_ORDER, RARE, call(by, call(sign, left, middle), right))
        case Operation("*" | "/" as by, (left, Operation("^", (base, power)))):
            yield Change(Family.WRONG_ORDER, OCCASIONAL, call("^", call(by, left, base), power))
    match site.node:
        case Operation("+" | "-" as sign, (Operation("*" | "/" as by, (left, middle)), right)):
            yield Change(Family.WRONG_ORDER, RARE, call(by, left, call(sign, middle, right)))
        case Operation("*", (Operation("/", (left, middle)), right)):
            yield Change(Family.WRONG_ORDER, RARE, call("/", left, call("*", middle, right)))
        case Operation("sum" | "mean" as total, (Operation("^" | "abs" | "ln") as inner,)):
            tree = with_operand(inner, 0, call(total, inner.operands[0]))
            yield Change(Family.WRONG_ORDER, _FAIRLY_COMMON, tree)
        case Operation("sum" | "mean" as total, (Operation("*" | "/" as by, sides),)):
            yield Change(Family.WRONG_ORDER, RARE, call(by, *(call(total, side) for side in sides)))
        case Operation("^" | "sqrt" | "ln", (Operation("sum" | "mean") as inner, *_)) as outer:
            tree = call(inner.operator, with_operand(outer, 0, inner.operands[0]))
            yield Change(Family.WRONG_ORDER, OCCASIONAL, tree)
    match site.node:
        case Operation(name, (Operation("+" | "-"), *_)) as outer if name in _NOT_LINEAR:
            yield Change(Family.SPLIT_OVER_SUM, OCCASIONAL, _apply_to_terms(outer, 0))
        case Operation("/", (_, Operation("+" | "-"))) as outer:
            yield Change(Family.SPLIT_OVER_SUM, RARE, _apply_to_terms(outer, 1))
        case Operation("+" | "-" as sign, (Operation() as left, Operation() as right)):
            if merged := _merge(sign, left, right):
                yield Change(Family.WRONG_ORDER, _FAIRLY_COMMON, merged)


def _apply_to_terms(node: Operation, side: int) -> Expression:
    terms = split_chain(node.operands[side], SUM)
    return join_chain([(with_operand(node, side, term), sign) for term, sign in terms], SUM)


def _merge(sign: str, left: Operation, right: Operation) -> Expression | None:
    """Take a² + b² for (a + b)², and a/b + c/d for (a + c)/(b + d)."""
    if left.operator != right.operator:
        return None
    tops: Expression = call(sign, left.operands[0], right.operands[0])
    if left.operator == "/":
        tops = ONE if left.operands[0] == right.operands[0] == ONE else tops
        return call("/", tops, call(sign, left.operands[1], right.operands[1]))
    if left.operator in _NOT_LINEAR and left.operands[1:] == right.operands[1:]:
        return with_operand(left, 0, tops)
    return None


def miscount(site: Site) -> Iterator[Change]:
    node = site.node
    is_divisor = site.is_under("/") and site.position == 1
    if not (is_divisor or site.is_under("sqrt", "factorial", "binomial", "perm", "index")):
        return
    if site.is_count(node) and not is_call(node, *SUM):
        is_size = is_call(node, "length") or (isinstance(node, Name) and node.name[0] in "nN")
        if is_size:
            yield Change(Family.N_MINUS_ONE_FOR_N, COMMON, shift(node, -1))
        yield from (Change(Family.OFF_BY_ONE, RARE, shift(node, step)) for step in (-1, 1))
    elif site.is_count(node) or (site.is_under("index") and site.position):
        yield from (Change(Family.OFF_BY_ONE, OCCASIONAL, shift(node, step)) for step in (-1, 1))


def misread_name(site: Site) -> Iterator[Change]:
    """A variance is taken for a standard deviation, a diameter for a radius, and so on."""
    node = site.node
    if not isinstance(node, Name) or not node.is_variable or site.in_definition:
        return
    traits = site.traits[node.name]
    if traits.is_share and not site.is_under("-"):
        yield Change(Family.COMPLEMENT, RARE, call("-", ONE, node))
    if not traits.shape and not site.is_under("sqrt", *SUM):
        rarity: float = FAR_FETCHED if site.is_under("^") else RARE
        yield Change(Family.EXTRA_ROOT, rarity, call("sqrt", node))
        yield Change(Family.EXTRA_SQUARE, rarity, call("^", node, TWO))
    if not traits.shape and site.is_under("^") and site.position == 0:
        yield from (Change(Family.FACTOR_OF_TWO, RARE, call(by, node, TWO)) for by in PRODUCT)
    for other, its_traits in site.traits.items():
        if other != node.name and its_traits.shape == traits.shape:
            rarity = RARE if its_traits == traits else FAR_FETCHED
            if rarity == RARE and site.is_under("/") and site.position == 1:
                # Dividing by the wrong total is the usual way to put in a wrong quantity.
                rarity = _FAIRLY_RARE
            yield Change(Family.WRONG_QUANTITY, rarity, Name(other))


def change_result(tree: Expression, traits: Traits) -> Iterator[Change]:
    """Slips in the last thing that is done to a step, whatever its form."""
    yield Change(Family.WRONG_SIGN, OCCASIONAL, call("negate", tree))
    if len(traits.shape) == 2:
        yield Change(Family.TRANSPOSED, OCCASIONAL, call("transpose", tree))
    if traits.is_share:
        yield Change(Family.COMPLEMENT, OCCASIONAL, call("-", ONE, tree))
    yield Change(Family.EXTRA_ROOT, RARE, call("sqrt", tree))
    yield Change(Family.EXTRA_SQUARE, RARE, call("^", tree, TWO))
    yield Change(Family.UPSIDE_DOWN, RARE, call("/", ONE, tree))
    for by in PRODUCT:
        yield Change(Family.FACTOR_OF_TWO, RARE, call(by, tree, TWO))
        for size in (100, 10, 1000):
            yield Change(Family.POWER_OF_TEN, RARE, call(by, tree, number(size)))


def shift(node: Expression, step: int) -> Expression:
    """Add 1 or -1 as a person would: n - 1 becomes n or n - 2."""
    match node:
        case Number(Decimal() as value):
            return Number(value + step)
        case Operation("+" | "-" as sign, (left, Number(Decimal() as value))):
            offset = (value if sign == "+" else -value) + step
            return call(SUM[offset < 0], left, Number(abs(offset))) if offset else left
    return call(SUM[step < 0], node, ONE)
