"""A summary of each stored lesson, for the rules that span lessons."""

from dataclasses import dataclass, field

# A question's course and key.
QuestionName = tuple[str, str]


@dataclass(frozen=True)
class Known:
    """What the rules need to know of a lesson that is already stored."""

    course: str
    is_public: bool = False
    # These three describe the live revision, and are empty if it isn't public.
    needs: list[str] = field(default_factory=list)
    owns: set[str] = field(default_factory=set)
    borrows: set[QuestionName] = field(default_factory=set)
    # These three describe the draft. `draft_needs` is None if there is no draft.
    draft_needs: list[str] | None = None
    draft_owns: set[str] = field(default_factory=set)
    draft_borrows: set[QuestionName] = field(default_factory=set)
    # The ids in the text that a link would open. Filled only for lessons that are linked to.
    blocks: set[str] = field(default_factory=set)
    # The lessons and blocks that its live revision links to.
    links: list[list[str]] = field(default_factory=list)
    # For each live question's `key`, the lesson code and `key` of each question that it covers.
    covers: dict[str, list[list[str]]] = field(default_factory=dict)
