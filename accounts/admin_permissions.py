"""Permissions for admin pages whose rows only the product creates."""

from django.db.models import Model
from django.http import HttpRequest


class NoAddOrDelete:
    """For rows that only the product creates and that nobody removes by hand."""

    def has_add_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


class ReadOnly(NoAddOrDelete):
    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False
