import secrets

from django import template

register = template.Library()


@register.inclusion_tag("courses/staff_form.html", takes_context=True)
def staff_form(context: template.Context, subject: object = "") -> dict[str, object]:
    """Put this first in a form whose view is `sent_once`, to keep what is typed until it is saved.

    `subject` tells apart forms whose addresses differ only in their query.
    """
    request = context["request"]
    return {
        "form_id": secrets.token_hex(16),
        "owner": request.user.pk,
        "was_refused": "form_id" in request.POST,
        "subject": subject,
    }
