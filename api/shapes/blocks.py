"""The fields of each type of block."""

from api.shapes.pieces import (
    INTEGER,
    TEXT,
    Shape,
    capitalise,
    explained,
    list_of,
    or_null,
    record,
    refer_to,
    tell_apart_by,
    word_from,
)

_INNER = {"blocks": explained(list_of(refer_to("Block")), "They are in this block's `html` too.")}
_BOX = {
    "style": explained(or_null(TEXT), "The class that it was written with, such as `tip`."),
    "title_html": TEXT,
}
_OTHER_SETTINGS = explained(
    {"type": "object", "additionalProperties": True}, "An unknown widget's."
)

# What each type always adds to `id`, `type` and `html`, and what it may add.
BLOCK_FIELDS: dict[str, tuple[dict[str, Shape], dict[str, Shape]]] = {
    "heading": ({"level": INTEGER | {"minimum": 1, "maximum": 6}, "text": TEXT}, {}),
    **dict.fromkeys(("paragraph", "quote", "list", "table", "rule", "footnote", "html"), ({}, {})),
    "math": ({"tex": TEXT}, {}),
    "code": ({"language": TEXT, "source": TEXT}, {"output": TEXT}),
    "figure": (
        {"number": or_null(INTEGER), "alt": TEXT, "caption_html": TEXT},
        _INNER | {"src": explained(TEXT, "Its picture's address, unless it has `blocks`.")},
    ),
    **dict.fromkeys(("callout", "details", "pitfall", "result", "summary", "div"), (_BOX, _INNER)),
    "question": ({"question": explained(INTEGER, "An `id` in `questions`."), "key": TEXT}, {}),
    "widget": (
        {
            "name": explained(TEXT, "Show `html` for a widget that you don't have."),
            "settings": {"anyOf": [refer_to("WidgetSettings"), _OTHER_SETTINGS]},
        },
        {},
    ),
}


def describe_blocks() -> dict[str, Shape]:
    """Return `Block` and the components that it is made of."""
    names = {block_type: f"{capitalise(block_type)}Block" for block_type in BLOCK_FIELDS}
    known = {
        names[block_type]: record(_list_shared(word_from([block_type])) | always, sometimes)
        for block_type, (always, sometimes) in BLOCK_FIELDS.items()
    }
    unknown = record(_list_shared(TEXT | {"not": {"enum": list(BLOCK_FIELDS)}}))
    # In TypeScript, one member whose `type` is any string stops the whole union from narrowing.
    # This gives it a name of its own there. Validation ignores discriminators.
    any_other = tell_apart_by("type", {"unknown": "UnknownBlock"})
    return known | {
        "KnownBlock": tell_apart_by("type", names),
        "UnknownBlock": explained(unknown, "A type added after this schema. Show its `html`."),
        # A discriminator has no case for "any other", so that one stands beside it.
        "Block": {"anyOf": [refer_to("KnownBlock"), any_other]},
    }


def _list_shared(block_type: Shape) -> dict[str, Shape]:
    return {"id": TEXT, "type": block_type, "html": TEXT}
