"""Which sites may show Slopewise's pages in a frame."""

from classes.lti.addresses import list_origins
from classes.lti.models import Platform


def list_platform_origins(*, switched_off_too: bool = False) -> list[str]:
    platforms = (
        Platform.objects.all() if switched_off_too else Platform.objects.filter(is_active=True)
    )
    return sorted(list_origins(" ".join(platforms.values_list("addresses", flat=True).distinct())))
