"""The keys with which Slopewise signs. They are in the database, and so in every backup."""

import secrets
from datetime import timedelta
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from django.utils import timezone

from classes.lti.models import ToolKey

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey

ALGORITHM = "RS256"
KEY_LIFETIME = timedelta(days=180)
# Platforms cache our public keys. So a key is published this long before it signs, and stays
# published this long after the next one has taken over.
OVERLAP = timedelta(days=1)

_MESSAGE_LIFETIME = timedelta(minutes=5)
# Backdate each message, since a platform whose clock is slow would refuse one dated in its future.
_BACKDATING = timedelta(seconds=30)


def add_key() -> ToolKey:
    """Make the next key. If there is no other, it signs at once."""
    from cryptography.hazmat.primitives import serialization
    from cryptography.hazmat.primitives.asymmetric import rsa

    private_key = rsa.generate_private_key(public_exponent=65537, key_size=2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    wait = OVERLAP if ToolKey.objects.exists() else timedelta()
    return ToolKey.objects.create(
        key_id=secrets.token_hex(16),
        private_key=private_key.decode(),
        signs_from=timezone.now() + wait,
    )


def rotate_keys() -> None:
    """Add the next key when the newest is old, and delete those that no platform needs any more."""
    now, keys = timezone.now(), list(ToolKey.objects.order_by("signs_from", "pk"))
    if keys and keys[-1].signs_from < now - KEY_LIFETIME:
        add_key()
    for key in [key for key in keys if key.signs_from < now - OVERLAP][:-1]:
        key.delete()


def find_signing_key() -> ToolKey:
    """If an admin has deleted the one in use, the next takes over early."""
    keys, now = _list_keys(), timezone.now()
    return next((key for key in reversed(keys) if key.signs_from <= now), keys[0])


def list_public_keys() -> list[dict[str, Any]]:
    from jwt.algorithms import RSAAlgorithm

    described = []
    for key in _list_keys():
        numbers = RSAAlgorithm.to_jwk(_load(key.private_key).public_key(), as_dict=True)
        about = {"kty": "RSA", "use": "sig", "alg": ALGORITHM, "kid": key.key_id}
        described.append(about | {"n": numbers["n"], "e": numbers["e"]})
    return described


def sign(claims: dict[str, Any]) -> str:
    import jwt

    key, now = find_signing_key(), timezone.now()
    times = {"iat": now - _BACKDATING, "exp": now + _MESSAGE_LIFETIME}
    return jwt.encode(claims | times, _load(key.private_key), ALGORITHM, {"kid": key.key_id})


def _list_keys() -> list[ToolKey]:
    return list(ToolKey.objects.order_by("signs_from", "pk")) or [add_key()]


@lru_cache(maxsize=8)
def _load(text: str) -> "RSAPrivateKey":
    """Cached, because loading checks the key's primes."""
    from cryptography.hazmat.primitives import serialization
    from cryptography.hazmat.primitives.asymmetric import rsa

    key = serialization.load_pem_private_key(text.encode(), None)
    assert isinstance(key, rsa.RSAPrivateKey)
    return key
