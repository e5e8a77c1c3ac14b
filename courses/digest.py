import hashlib
import json


def digest_of(value: object) -> str:
    """Return a hash of a JSON value that doesn't depend on the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
