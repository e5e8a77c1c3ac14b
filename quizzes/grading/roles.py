"""What each setting of a question is for, which decides what an edit to it means."""

from enum import Enum, auto
from functools import cache

from pydantic import BaseModel


class Role(Enum):
    # It decides a mark without changing what was asked. Correcting it regrades old answers.
    KEY = auto()
    # It is what was asked. Changing it leaves old answers with the marks that they have.
    DATA = auto()
    # It changes neither.
    WORDING = auto()


KEY, DATA, WORDING = Role.KEY, Role.DATA, Role.WORDING
# The settings that every kind has for its numbers. What an edit to one means depends on which
# values the question shows, so `carrying.py` decides that.
WORKING = ("given", "steps", "require", "drawn")


@cache
def list_roles(settings: type[BaseModel]) -> dict[str, frozenset[Role]]:
    """Return the roles that each field is annotated with, or raise TypeError if one has none."""
    roles = {
        name: frozenset(item for item in field.metadata if isinstance(item, Role))
        for name, field in settings.model_fields.items()
        if name not in WORKING
    }
    for name, own in roles.items():
        if not own:
            raise TypeError(
                f"{settings.__name__}.{name} has no role. Annotate it with KEY, DATA or WORDING, "
                "so that an edit to it regrades old answers when it should."
            )
    return roles


def select_settings(settings: type[BaseModel], role: Role) -> set[str]:
    """Return the fields that have this role and no other."""
    return {name for name, own in list_roles(settings).items() if own == {role}}
