"""Logs devices out when Django's own forms and commands set a password."""

from accounts.models import Learner


def end_tokens_on_new_password(instance: Learner, created: bool, **_: object) -> None:
    # Django keeps a new password in `_password` until the save. It doesn't when it only upgrades
    # the hash of an unchanged one.
    if not created and vars(instance).get("_password") is not None:
        instance.tokens.all().delete()
        Learner.objects.filter(pk=instance.pk).update(pending_email="")
