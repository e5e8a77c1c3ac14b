"""Counts the work of marking, so that its limit is the same on every machine and every run."""

# For each number, name and sign of a formula.
COST_OF_COMPILING = 8


class OutOfWork(Exception):
    pass


class Work:
    """An allowance of work, counted in additions."""

    def __init__(self, allowed: int) -> None:
        self.allowed = allowed
        self.spent = 0

    def spend(self, cost: int) -> None:
        """Call this before the work is done."""
        if self.spent + cost > self.allowed:
            raise OutOfWork
        self.spent += cost
