"""The figures and downloads that a bundle's lessons point at."""

import re
from collections.abc import Iterable

from django.db.models.functions import Length
from rest_framework import serializers

from api.base import Serializer
from api.writing import render
from courses.models import Asset

# In JSON, the quotes around an attribute of HTML are escaped.
_ADDRESS = re.compile(rb'(?:src|href)=\\"(/(?:figures|downloads)/[0-9a-f]{64}[^"\\#?]*)')


class BundledFileSerializer(Serializer):
    url = serializers.CharField(help_text="As the lessons' HTML has it. Send your token with it.")
    sha256 = serializers.CharField(help_text="Of its bytes, in hexadecimal.")
    size = serializers.IntegerField(help_text="In bytes.")
    media_type = serializers.CharField()


def find_addresses(lesson_json: bytes) -> frozenset[str]:
    return frozenset(address.decode() for address in _ADDRESS.findall(lesson_json))


def write_files(addresses: Iterable[str]) -> dict[str, bytes]:
    """Return each address's entry as JSON, if it has a file behind it."""
    digests = {address: address.split("/")[2] for address in addresses}
    assets = Asset.objects.filter(digest__in=set(digests.values()))
    facts = {
        digest: {"sha256": digest, "size": size, "media_type": media_type}
        for digest, size, media_type in assets.values_list(
            "digest", Length("content"), "media_type"
        )
    }
    return {
        address: render({"url": address} | facts[digest])
        for address, digest in digests.items()
        if digest in facts
    }
