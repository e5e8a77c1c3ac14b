"""Names for questions and pictures."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence

from authoring.banks.bank import Entry, Question
from courses.digest import digest_of


def slugify(text: str, longest: int) -> str:
    """Return lower-case ASCII words joined by hyphens, which may be none."""
    plain = unicodedata.normalize("NFKD", text[: 10 * longest]).encode("ascii", "ignore").decode()
    slug = "-".join(re.findall("[a-z0-9]+", plain.lower().replace("'", "")))
    return slug if len(slug) <= longest else slug[: longest + 1].rsplit("-", 1)[0][:longest]


def choose_keys(entries: Sequence[Entry], code: str, taken: Collection[str]) -> list[str]:
    """Derive each `key` from the question's name, not its position, so later exports keep it."""
    slugs = [slugify(entry.name, 28) for entry in entries]
    uses = Counter(slugs)
    keys: dict[str, None] = {}
    for entry, slug in zip(entries, slugs, strict=True):
        if not slug or uses[slug] > 1:
            read = entry.question
            asked = [read.type, read.prompt.source] if isinstance(read, Question) else []
            slug = f"{slug or 'q'}-{digest_of([entry.name, *asked])[:5]}"
        key, count = f"{code}-{slug}", 1
        while key in keys or key in taken:
            count += 1
            key = f"{code}-{slug}-{count}"
        keys[key] = None
    return list(keys)
