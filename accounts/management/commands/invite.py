from typing import Any

from django.contrib.auth.models import Group
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.forms import NewEmailField
from accounts.invitations import invite
from common.database import prepare_database
from common.refusal import Refusal


class Command(BaseCommand):
    help = "Invite someone to a group. Mails a one-time link, and prints it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email")
        parser.add_argument("group", help="author, reviewer, support, teacher, or one of your own")

    def handle(self, *args: Any, email: str, group: str, **options: Any) -> None:
        prepare_database()
        groups = Group.objects.order_by("name").in_bulk(field_name="name")
        if group not in groups:
            raise CommandError(f"There is no group {group!r}. Choose from: {', '.join(groups)}.")
        try:
            _, link = invite(NewEmailField().clean(email), groups[group])
        except ValidationError as error:
            raise CommandError(f"{email}: {' '.join(error.messages)}") from error
        except Refusal as error:
            raise CommandError(f"{email}: {error.message}") from error
        self.stdout.write(link)
