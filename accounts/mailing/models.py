from django.conf import settings
from django.db import models
from django.utils import timezone


class Letter(models.Model):
    """An e-mail, kept here until a mail server takes it."""

    learner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="letters"
    )
    to = models.EmailField()
    subject = models.CharField(max_length=200)
    body = models.TextField()
    headers = models.JSONField(default=dict)
    name = models.CharField(max_length=100, unique=True, help_text="A name is used once only.")
    next_try_at = models.DateTimeField(null=True, default=timezone.now, db_index=True)
    give_up_at = models.DateTimeField()
    sent_at = models.DateTimeField(null=True)
    refused_at = models.DateTimeField(null=True, help_text="When it was refused for good.")
    is_reminder = models.BooleanField(
        default=False, help_text="Sent only if its learner still wants reminders at this address."
    )

    def __str__(self) -> str:
        return self.subject
