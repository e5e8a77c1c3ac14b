"""A widget's settings, generated from the models that check what its author wrote."""

from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import BaseModel

from api.shapes.pieces import TEXT, Shape, explained, list_of, record, refer_to
from authoring.parsing.widget_settings import WIDGETS

# Settings are sent as they were written, so every single value is a string.
_SCALARS = {
    str: TEXT,
    float: explained(TEXT, "A decimal such as `1.4`, or a fraction such as `7/5`."),
    int: explained(TEXT, "A whole number."),
    bool: explained(TEXT, "`true` or `false`, in any case."),
}


def describe_widgets() -> dict[str, Shape]:
    """Return `WidgetSettings`, which has every widget's fields, and the components inside it."""
    shapes: dict[str, Shape] = {}
    fields: dict[str, Shape] = {}
    for model in WIDGETS.values():
        for name, field in model.model_fields.items():
            shape = _describe(field.annotation, shapes)
            users = "` and `".join(key for key, one in WIDGETS.items() if name in one.model_fields)
            said = f"For `{users}`. {shape.get('description', '')}"
            fields[name] = explained(shape, said.strip())
    data = fields.pop("data")
    return shapes | {"WidgetSettings": record({"data": data}, fields)}


def _describe(annotation: Any, shapes: dict[str, Shape]) -> Shape:
    origin = get_origin(annotation)
    if origin is tuple:
        return list_of(_describe(get_args(annotation)[0], shapes))
    if origin in (Annotated, Union, UnionType):
        return _describe(next(one for one in get_args(annotation) if one is not NoneType), shapes)
    if not issubclass(annotation, BaseModel):
        return _SCALARS[annotation]
    required: dict[str, Shape] = {}
    optional: dict[str, Shape] = {}
    for name, field in annotation.model_fields.items():
        (required if field.is_required() else optional)[name] = _describe(field.annotation, shapes)
    component = f"Widget{annotation.__name__}"
    shapes[component] = record(required, optional)
    return refer_to(component)
