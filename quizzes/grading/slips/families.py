"""The families of slip that are found in any step: their codes, titles and advice.

Codes are stored with answers, so never rename one.
"""

from enum import StrEnum


class Family(StrEnum):
    title_text: str
    advice: str

    def __new__(cls, code: str, title_text: str = "", advice: str = "") -> "Family":
        family = str.__new__(cls, code)
        family._value_, family.title_text, family.advice = code, title_text, advice
        return family

    ROOT_LEFT_OUT = "root_left_out", "Leaving out a root", "A root is missing."
    SQUARE_LEFT_OUT = "square_left_out", "Leaving out a square", "A square is missing."
    POWER_LEFT_OUT = "power_left_out", "Leaving out a power", "A power is missing."
    FACTOR_LEFT_OUT = "factor_left_out", "Leaving out a factor", "A factor is missing."
    DIVISOR_LEFT_OUT = "divisor_left_out", "Forgetting to divide", "A division is missing."
    TERM_LEFT_OUT = "term_left_out", "Leaving out a term", "A term is missing."
    FUNCTION_LEFT_OUT = (
        "function_left_out",
        "Leaving out a function",
        "A function still has to be applied.",
    )
    ABSOLUTE_LEFT_OUT = (
        "absolute_left_out",
        "Leaving out an absolute value",
        "An absolute value is missing.",
    )
    NOT_SORTED = "not_sorted", "Not sorting the values first", "Put the values in order first."
    EXTRA_ROOT = (
        "extra_root",
        "Taking a root that doesn't belong",
        "That has one square root too many.",
    )
    EXTRA_SQUARE = (
        "extra_square",
        "Squaring what shouldn't be squared",
        "That has one square too many.",
    )
    WRONG_SIGN = "wrong_sign", "A sign slip", "Check the signs."
    REVERSED_DIFFERENCE = (
        "reversed_difference",
        "Subtracting the wrong way round",
        "A subtraction is the wrong way round.",
    )
    UPSIDE_DOWN = "upside_down", "Turning a fraction upside down", "A fraction is upside down."
    WRONG_OPERATION = (
        "wrong_operation",
        "Using the wrong operation",
        "Check where to add, multiply and divide.",
    )
    MISSING_BRACKETS = (
        "missing_brackets",
        "Leaving out brackets",
        "Brackets are missing, so an operation reaches only part of what it should.",
    )
    WRONG_ORDER = (
        "wrong_order_of_operations",
        "Doing operations in the wrong order",
        "Two operations are done in the wrong order.",
    )
    SPLIT_OVER_SUM = (
        "split_over_sum",
        "Applying a root, power or function term by term",
        "This can't be done term by term: work out the whole sum first.",
    )
    TIMES_FOR_POWER = (
        "times_for_power",
        "Multiplying by an exponent",
        "That multiplies by an exponent instead of raising to it.",
    )
    WRONG_POWER = "wrong_power", "Using the wrong power", "Check the exponent."
    N_FOR_N_MINUS_ONE = (
        "n_for_n_minus_one",
        "Using n for n − 1",
        "A count is used in full where one should be taken off.",
    )
    N_MINUS_ONE_FOR_N = (
        "n_minus_one_for_n",
        "Using n − 1 for n",
        "One is taken off a count that should be used in full.",
    )
    OFF_BY_ONE = "off_by_one", "Counting one too many or too few", "A count is out by one."
    COMPLEMENT = (
        "complement",
        "Mixing up a value and one minus it",
        "Check whether you need a value itself, or one minus it.",
    )
    ONE_TAIL = "one_tail_for_two", "Using one tail for two", "That allows for one tail, not both."
    TWO_TAILS = "two_tails_for_one", "Using two tails for one", "That allows for both tails."
    WRONG_TAIL = "wrong_tail", "Using the wrong tail", "That is the other side of the distribution."
    Z_FOR_T = (
        "z_for_t",
        "Using z for t",
        "That uses the normal distribution where t is needed.",
    )
    DEGREES_OF_FREEDOM = (
        "degrees_of_freedom",
        "Using the wrong degrees of freedom",
        "Check the degrees of freedom.",
    )
    EXACTLY_OR_AT_MOST = (
        "exactly_or_at_most",
        "Mixing up “exactly”, “at most” and “fewer than”",
        "Check which counts the event includes.",
    )
    WRONG_LOGARITHM = (
        "wrong_logarithm",
        "Using the wrong base of logarithm",
        "Check the base of the logarithm.",
    )
    ANGLE_UNIT = (
        "degrees_and_radians",
        "Mixing up degrees and radians",
        "Check whether the angle is in degrees or radians.",
    )
    WRONG_FUNCTION = (
        "wrong_function",
        "Mixing up two similar functions",
        "Check which function is needed.",
    )
    TOTAL_OR_MEAN = (
        "total_or_mean",
        "Mixing up a total and a mean",
        "Check whether you need a total or a mean.",
    )
    UNWEIGHTED = (
        "unweighted",
        "Taking a plain average for a weighted one",
        "That counts each value equally, but they have different weights.",
    )
    PRODUCT_BY_ENTRY = (
        "product_by_entry",
        "Working on a matrix entry by entry",
        "That works entry by entry, where rows have to meet columns.",
    )
    PRODUCT_ORDER = (
        "product_order",
        "Multiplying matrices in the wrong order",
        "The order of a matrix product matters.",
    )
    TRANSPOSED = "transposed", "Mixing up rows and columns", "Rows and columns are mixed up."
    INVERSE_PATTERN = (
        "inverse_pattern",
        "Misplacing the entries of an inverse",
        "Check which entries of the inverse change places, and which change sign.",
    )
    WRONG_CASE = "wrong_case", "Taking the wrong case", "Check which case applies."
    WRONG_QUANTITY = (
        "wrong_quantity",
        "Putting in the wrong quantity",
        "Check which value belongs where.",
    )
    FACTOR_OF_TWO = "factor_of_two", "Being out by a factor of two", "Check for a factor of two."
    POWER_OF_TEN = (
        "power_of_ten",
        "Being out by a power of ten",
        "Check the decimal point, the units and any percentages.",
    )
