"""The key of each marked question of the library, found again with NumPy, SciPy or SymPy.

Each function is named after its question. Its arguments are the values of those names that the
learner is shown, as floats or arrays. A question of data also offers `x`, `y` and its settings.
It returns a number, an array, a formula, or a choice's key; the items' keys for an order; each
pair's option for a match; and one of those by name for each of several parts.
"""
