"""Every column that points at a learner, found from the models so that none can be overlooked."""

from dataclasses import dataclass
from typing import Any

from django.db import models

from accounts.models import Learner


@dataclass(frozen=True)
class Relation:
    field: "models.ForeignKey[Any, Any]"

    @property
    def model(self) -> type[models.Model]:
        return self.field.model

    @property
    def name(self) -> str:
        """As `quizzes.Answer.learner`."""
        return f"{self.model._meta.label}.{self.field.name}"

    @property
    def is_owned(self) -> bool:
        """Whether the rows are the learner's own. Other rows only name them, as an author."""
        return self.field.remote_field.on_delete is models.CASCADE

    def select_rows(self, learner: Learner) -> models.QuerySet[Any]:
        return self.model._base_manager.filter(**{self.field.name: learner.pk})


def list_relations() -> list[Relation]:
    """Include those that have no reverse name, and the tables behind many-to-many fields."""
    return [
        Relation(reverse.field)
        for reverse in Learner._meta.get_fields(include_hidden=True)
        if isinstance(reverse, models.ManyToOneRel)
    ]
