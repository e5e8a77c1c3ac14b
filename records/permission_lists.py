"""Keeps the admin's lists of permissions to those that open something."""

from django.contrib import admin
from django.contrib.auth.models import Permission
from django.contrib.contenttypes.models import ContentType
from django.db.models import Q
from django.forms import Field, ModelMultipleChoiceField


def offer_useful_permissions(field: Field | None) -> None:
    """Django has four for every table. Most tables have no page, so theirs do nothing.

    Those that anyone holds are offered too, so that saving a form takes none away unseen.
    """
    if not isinstance(field, ModelMultipleChoiceField):
        return  # The page is read-only.
    pages = admin.site._registry
    models = [*pages, *(inline.model for page in pages.values() for inline in page.inlines)]
    types = ContentType.objects.get_for_models(*models, for_concrete_models=False).values()
    useful = Q(content_type__in=types)
    for holder in ("group", "user"):
        useful |= Q(pk__in=Permission.objects.filter(**{f"{holder}__isnull": False}))
    field.queryset = Permission.objects.filter(useful).select_related("content_type")
