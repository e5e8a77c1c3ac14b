from datetime import date, datetime
from typing import Any, ClassVar
from zoneinfo import ZoneInfo

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import Group, PermissionsMixin
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils import timezone

from accounts.days import known_time_zones, study_date
from accounts.emails import normalize_email

MAX_DAILY_LIMIT = 1000
# What learners may set for themselves.
PREFERENCES = (
    *("time_zone", "day_starts_at", "retention", "longest_interval_days", "daily_limit"),
    *("reminders", "reminder_hour"),
)


def validate_time_zone(name: str) -> None:
    if name not in known_time_zones():
        raise ValidationError(
            "No time zone has this name. Give a region and a large city, such as Europe/Paris.",
            code="invalid",
        )


class EmailState(models.TextChoices):
    UNCONFIRMED = "unconfirmed", "Not confirmed"
    CONFIRMED = "confirmed", "Confirmed"
    # Such an address gets mail as a confirmed one does, but no staff rights.
    UNASKED = "unasked", "Not confirmed: the account is older than confirmation"
    DELETED = "deleted", "Deleted with the account"
    LMS = "lms", "None: their LMS logs them in"


class LearnerManager(BaseUserManager["Learner"]):
    @classmethod
    def normalize_email(cls, email: str | None) -> str:
        return normalize_email(email)

    def get_by_natural_key(self, username: str | None) -> "Learner":
        return self.get(email=self.normalize_email(username))

    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "Learner":
        """Create an account with a confirmed address, since only the site's operator can."""
        fields.setdefault("email_state", EmailState.CONFIRMED)
        learner = self.model(email=self.normalize_email(email), **fields)
        learner.set_password(password)
        learner.save()
        return learner

    def create_superuser(self, email: str, password: str | None = None) -> "Learner":
        return self.create_user(email, password, is_staff=True, is_superuser=True)

    def reachable(self) -> models.QuerySet["Learner"]:
        """Return those who may be sent ordinary mail, such as reminders."""
        accounts = self.filter(is_active=True, email__isnull=False)
        return accounts.exclude(email_state=EmailState.UNCONFIRMED)


class Learner(AbstractBaseUser, PermissionsMixin):
    """Anyone with a token or a login, staff included.

    A guest has no e-mail address. An account that an LMS logs in has none either, but is not a
    guest.
    """

    email = models.EmailField(unique=True, null=True)  # noqa: DJ001
    email_state = models.CharField(max_length=12, choices=EmailState, default=EmailState.UNASKED)
    pending_email = models.EmailField(
        blank=True, help_text="It replaces the address once its link is followed."
    )
    lost_email = models.EmailField(
        blank=True,
        db_index=True,
        help_text="An address that they never confirmed, and whose owner has claimed it.",
    )
    is_active = models.BooleanField(default=True)
    is_staff = models.BooleanField(default=False, help_text="May log in to this admin.")
    joined_at = models.DateTimeField(default=timezone.now)
    time_zone = models.CharField(max_length=64, default="UTC", validators=[validate_time_zone])
    day_starts_at = models.PositiveSmallIntegerField(
        default=4,
        validators=[MinValueValidator(0), MaxValueValidator(23)],
        help_text="The hour at which a new study date begins.",
    )
    retention = models.FloatField(
        default=0.9,
        validators=[MinValueValidator(0.7), MaxValueValidator(0.99)],
        help_text="The chance of recall at which a card comes back.",
    )
    longest_interval_days = models.PositiveIntegerField(
        default=365, validators=[MinValueValidator(1), MaxValueValidator(36_500)]
    )
    daily_limit = models.PositiveSmallIntegerField(
        default=100,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_DAILY_LIMIT)],
        help_text="The most reviews to offer on one study date.",
    )
    reminders = models.BooleanField(default=False, help_text="E-mail them when reviews are due.")
    reminder_hour = models.PositiveSmallIntegerField(
        default=9, validators=[MinValueValidator(0), MaxValueValidator(23)]
    )

    objects: ClassVar[LearnerManager] = LearnerManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        constraints = [
            models.UniqueConstraint(Lower("email"), name="one_learner_per_email"),
            models.CheckConstraint(condition=Q(day_starts_at__lte=23), name="day_starts_in_a_day"),
            models.CheckConstraint(
                condition=Q(email__isnull=False) | Q(is_staff=False, is_superuser=False),
                name="guests_are_not_staff",
            ),
        ]

    def __str__(self) -> str:
        if self.email_state == EmailState.DELETED:
            return f"deleted account {self.pk}"
        return self.email or f"{'LMS account' if self.is_from_lms else 'guest'} {self.pk}"

    def clean(self) -> None:
        self.email = normalize_email(self.email) or None

    @property
    def is_guest(self) -> bool:
        return self.email is None and not self.is_from_lms

    @property
    def is_from_lms(self) -> bool:
        return self.email_state == EmailState.LMS

    @property
    def email_confirmed(self) -> bool:
        return not self.is_guest and self.email_state == EmailState.CONFIRMED

    @property
    def is_unconfirmed(self) -> bool:
        """Whether the address may still be somebody else's, who can then claim it."""
        return not self.is_guest and self.email_state == EmailState.UNCONFIRMED

    def study_date_at(self, moment: datetime, time_zone: str | None = None) -> date:
        return study_date(moment, ZoneInfo(time_zone or self.time_zone), self.day_starts_at)

    def today(self) -> date:
        return self.study_date_at(timezone.now())


class Token(models.Model):
    """One device's log-in. Only a hash is kept, so a copy of the database lets nobody in."""

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    device = models.CharField(max_length=200, blank=True, help_text="As it named itself.")
    created_at = models.DateTimeField(default=timezone.now)
    last_used_on = models.DateField(default=timezone.localdate)

    def __str__(self) -> str:
        return f"token {self.pk}"


class KnownAddress(models.Model):
    """A network address from which the learner has used their account. Only a hash is kept."""

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="+", db_index=False)
    digest = models.CharField(max_length=64)
    last_used_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["learner", "digest"], name="one_known_address")
        ]

    def __str__(self) -> str:
        return f"address {self.pk}"


class Invitation(models.Model):
    """An offer to join a group, until it is accepted. Only a hash of its code is kept."""

    email = models.EmailField()
    group = models.ForeignKey(Group, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.email} as {self.group}"
