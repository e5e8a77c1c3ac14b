"""Writes an author's expression as TeX: in symbols, or with a draw's numbers put in."""

from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum, auto
from fractions import Fraction

from quizzes.grading.figures import FIGURES_SHOWN, write_decimal, write_plain
from quizzes.grading.steps.errors import StepFailed
from quizzes.grading.steps.evaluation import Calculation
from quizzes.grading.steps.plan import Draw
from quizzes.grading.steps.showing import lay_out, number_to_tex, write_name_tex, write_value_tex
from quizzes.grading.steps.values import Value, list_entries
from quizzes.grading.typed.expressions import Expression, Name, Number, Operation

# A longer list stays a name among the numbers.
_MOST_ENTRIES_PUT_IN = 16


class _Binding(IntEnum):
    OR = auto()
    AND = auto()
    COMPARISON = auto()
    SUM = auto()
    PRODUCT = auto()
    # It can be a factor, but needs brackets as the base of a power.
    FACTOR = auto()
    ATOM = auto()


@dataclass(frozen=True)
class _Written:
    tex: str
    binding: _Binding = _Binding.ATOM

    def within(self, binding: int) -> str:
        """Return it, in brackets unless it holds together at least this tightly."""
        return self.tex if self.binding >= binding else _bracket(self.tex)

    def after_sign(self, binding: int) -> str:
        return _bracket(self.tex) if self.tex.startswith("-") else self.within(binding)


_RELATIONS = {"<": "<", ">": ">", "<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne"}
_COMMANDS = (
    *("ln", "min", "max", "det", "sin", "cos", "tan", "sec", "csc", "cot"),
    *("sinh", "cosh", "tanh", "coth", "arcsin", "arccos", "arctan"),
)
# Each operand takes the place of its number.
_NOTATIONS = {
    "sqrt": r"\sqrt{#0}",
    "cbrt": r"\sqrt[3]{#0}",
    "abs": r"\left|#0\right|",
    "norm": r"\left\|#0\right\|",
    "floor": r"\left\lfloor #0 \right\rfloor",
    "ceil": r"\left\lceil #0 \right\rceil",
    "binomial": r"\binom{#0}{#1}",
    "log": r"\log_{#1}\left(#0\right)",
    "log2": r"\log_{2}\left(#0\right)",
    "log10": r"\log_{10}\left(#0\right)",
    "sigmoid": r"\sigma\left(#0\right)",
    "normal_cdf": r"\Phi\left(#0\right)",
    "normal_quantile": r"\Phi^{-1}\left(#0\right)",
    "t_cdf": r"P\left(T_{#1} \le #0\right)",
    "t_quantile": r"t_{#0,\,#1}",
    "chi2_cdf": r"P\left(\chi^2_{#1} \le #0\right)",
    "chi2_quantile": r"\chi^2_{#0,\,#1}",
    "f_cdf": r"P\left(F_{#1,\,#2} \le #0\right)",
    "f_quantile": r"F_{#0,\,#1,\,#2}",
    "binomial_pmf": r"P\left(\mathrm{Bin}(#1, #2) = #0\right)",
    "binomial_cdf": r"P\left(\mathrm{Bin}(#1, #2) \le #0\right)",
    "poisson_pmf": r"P\left(\mathrm{Poisson}(#1) = #0\right)",
    "poisson_cdf": r"P\left(\mathrm{Poisson}(#1) \le #0\right)",
    "identity": "I_{#0}",
    "if": r"\begin{cases} #1 & \text{if } #0 \\ #2 & \text{otherwise} \end{cases}",
}


def write_in_symbols(tree: Expression, draw: Draw | None = None) -> str:
    """With a draw to tell the shapes, a product of lists or matrices by entry is written ⊙."""
    return _Writer(draw, None).write(tree).tex


def write_in_numbers(tree: Expression, draw: Draw, figures: int = FIGURES_SHOWN) -> str:
    """Givens are shown exactly. A step is rounded to `figures`, unless it is short."""
    return _Writer(draw, figures).write(tree).tex


@dataclass(frozen=True)
class _Writer:
    draw: Draw | None
    # None leaves the names as they are.
    figures: int | None

    def write(self, node: Expression) -> _Written:
        if isinstance(node, Number):
            number = node.value
            text = write_plain(number) if isinstance(number, Fraction) else write_decimal(number)
            return _write_value(number_to_tex(text))
        if put_in := self._put_in(node):
            return put_in
        if isinstance(node, Name):
            return _Written(write_name_tex(node.name))
        return self._write_operation(node, list(map(self.write, node.operands)))

    def _put_in(self, node: Name | Operation) -> _Written | None:
        is_entry = isinstance(node, Operation) and node.operator == "index"
        name = node.operands[0] if isinstance(node, Operation) and is_entry else node
        if not (self.draw and self.figures and isinstance(name, Name) and name.is_variable):
            return None
        value = self._evaluate(node) if is_entry else self.draw.value(name.name)
        if value is None or len(list_entries(value)) > _MOST_ENTRIES_PUT_IN:
            return None
        exact = name.name in self.draw.given
        return _write_value(write_value_tex(value, exact=exact, figures=self.figures))

    def _evaluate(self, node: Expression) -> Value | None:
        """A part that an `if` rules out may have no value."""
        with suppress(StepFailed):
            return self.draw.evaluate(Calculation(node)) if self.draw else None
        return None

    def _write_operation(self, node: Operation, parts: list[_Written]) -> _Written:
        name, first, last = node.operator, parts[0], parts[-1]
        match name:
            case "+" | "-":
                tighter = _Binding.SUM + (name == "-")
                tex = f"{first.within(_Binding.SUM)} {name} {last.after_sign(tighter)}"
                return _Written(tex, _Binding.SUM)
            case "negate":
                return _Written(f"-{first.after_sign(_Binding.PRODUCT)}", _Binding.PRODUCT)
            case "*" | "@" | "dot":
                return self._write_product(node, first, last)
            case "/":
                return _Written(rf"\frac{{{first.tex}}}{{{last.tex}}}", _Binding.FACTOR)
            case "^":
                return _raise(first, last.tex)
            case "exp":
                return _raise(_Written("e"), first.tex)
            case "transpose" | "inverse":
                return _raise(first, r"\top" if name == "transpose" else "-1")
            case "solve":
                tex = rf"{_raise(first, '-1').tex} \, {last.after_sign(_Binding.FACTOR)}"
                return _Written(tex, _Binding.PRODUCT)
            case "factorial":
                return _Written(f"{first.within(_Binding.ATOM)}!", _Binding.FACTOR)
            case "sum":
                return _Written(rf"\sum {first.after_sign(_Binding.PRODUCT)}", _Binding.SUM)
            case "index":
                base = _bracket(first.tex) if "_{" in first.tex else first.within(_Binding.ATOM)
                return _Written(f"{base}_{{{','.join(part.tex for part in parts[1:])}}}")
            case "list":
                return self._write_list(node)
            case "and" | "or":
                binding = _Binding.AND if name == "and" else _Binding.OR
                tex = rf"{first.within(binding)} \text{{ {name} }} {last.within(binding)}"
                return _Written(tex, binding)
            case "not":
                return _Written(rf"\text{{not }} {first.within(_Binding.SUM)}", _Binding.AND)
            case _ if name in _RELATIONS:
                sides = first.within(_Binding.SUM), last.within(_Binding.SUM)
                return _Written(f" {_RELATIONS[name]} ".join(sides), _Binding.COMPARISON)
        return _write_call(name, [part.tex for part in parts])

    def _write_product(self, node: Operation, left: _Written, right: _Written) -> _Written:
        is_negative_number = self.figures and not isinstance(node.operands[0], Operation)
        first = (left.after_sign if is_negative_number else left.within)(_Binding.PRODUCT)
        second = right.after_sign(_Binding.PRODUCT + (node.operator != "*"))
        if node.operator == "dot":
            sign = r"\cdot"
        elif node.operator == "@":
            sign = r"\,"
        elif all(isinstance(self._evaluate(operand), tuple) for operand in node.operands):
            sign = r"\odot"
        elif self.figures or second[0].isdigit() or second.startswith((r"\frac", r"\tfrac")):
            sign = r"\times"
        else:
            sign = r"\cdot" if r"\mathrm" in first + second else r"\,"
        return _Written(f"{first} {sign} {second}", _Binding.PRODUCT)

    def _write_list(self, node: Operation) -> _Written:
        rows = [
            item.operands
            for item in node.operands
            if isinstance(item, Operation) and item.operator == "list"
        ]
        layout = tuple(rows) if len(rows) == len(node.operands) else node.operands
        return _Written(lay_out(layout, lambda entry: self.write(entry).tex))


def _write_value(tex: str) -> _Written:
    if tex.startswith(("[", r"\begin")):
        return _Written(tex)
    if tex.startswith("-") or r"\times" in tex:
        return _Written(tex, _Binding.PRODUCT)
    return _Written(tex, _Binding.FACTOR if "frac" in tex else _Binding.ATOM)


def _write_call(name: str, operands: list[str]) -> _Written:
    if tex := _NOTATIONS.get(name):
        for at, operand in enumerate(operands):
            tex = tex.replace(f"#{at}", operand)
        is_raised = name in ("chi2_quantile", "sqrt", "cbrt", "if")
        return _Written(tex, _Binding.FACTOR if is_raised else _Binding.ATOM)
    words = name.replace("_", r"\ ")
    head = f"\\{name}" if name in _COMMANDS else rf"\operatorname{{{words}}}"
    return _Written(head + _bracket(", ".join(operands)))


def _raise(base: _Written, exponent: str) -> _Written:
    return _Written(f"{base.within(_Binding.ATOM)}^{{{exponent}}}", _Binding.FACTOR)


def _bracket(tex: str) -> str:
    return rf"\left({tex}\right)" if r"\frac" in tex or r"\begin" in tex else f"({tex})"
