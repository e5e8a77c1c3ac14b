"""Measures rows in the database, since one stored answer can hold megabytes of padding."""

from django.db.models import Expression, JSONField, Model, TextField, Value
from django.db.models.functions import Cast, Coalesce, Length

# How much to load at once. JSON takes many times its length when it is parsed.
MOST_CHARACTERS_AT_ONCE = 2**20


def select_size(model: type[Model]) -> Expression:
    """Return the number of characters in those of a row's columns that have no set length."""
    size: Expression = Value(0)
    for field in model._meta.fields:
        if isinstance(field, JSONField | TextField):
            size += Coalesce(Length(Cast(field.name, TextField())), 0)
    return size
