"""Generates, from each kind's typed models, what it shows in `data` and takes as a `response`."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema

from api.shapes.pieces import (
    Shape,
    capitalise,
    explained,
    extend,
    refer_to,
    tell_apart_by,
    word_from,
)
from quizzes.grading.kinds.registry import KINDS


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        # Client generators would name their classes after these titles.
        return False

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        """A field that has a default is left out, and is never sent as null."""
        shape = self.generate_inner(schema["schema"])
        members: list[Shape] = [
            member for member in shape.get("anyOf", ()) if member != {"type": "null"}
        ]
        if len(members) == 1:
            return members[0] | {name: value for name, value in shape.items() if name != "anyOf"}
        return shape | ({"anyOf": members} if members else {})


def describe_kinds() -> dict[str, Shape]:
    """Return `Response`, and a component for each model of each kind."""
    responses = [model for kind in KINDS.values() for model in kind.response_models]
    shown = [model for kind in KINDS.values() for model in (*kind.data_models, *kind.reply_models)]
    _, generated = models_json_schema(
        [(model, "validation") for model in (*responses, *shown)],
        ref_template=refer_to("{model}")["$ref"],
        schema_generator=_Generator,
    )
    shapes: dict[str, Shape] = generated["$defs"]
    for shape in shapes.values():
        shape.pop("title", None)
    # A `parts` response can have the fields of any other. A client that read it as a model with no
    # additional properties would drop its other parts.
    for model in responses:
        if shapes[model.__name__].get("additionalProperties") is False:
            del shapes[model.__name__]["additionalProperties"]
    # Clients try these in order, so those with the most required fields come first.
    responses.sort(key=lambda model: -len(shapes[model.__name__].get("required", ())))
    union = {
        "description": "What was typed or chosen. The question's `kind` says which of these fits.",
        "anyOf": [refer_to(model.__name__) for model in responses],
    }
    return shapes | {"Response": union}


def split_by_kind(name: str, question: Shape) -> dict[str, Shape]:
    """Return a question's component as a union, with one member for each kind."""
    names = {kind_name: capitalise(kind_name) + name for kind_name in KINDS}
    members = {}
    for kind_name, kind in KINDS.items():
        responses = "` or a `".join(model.__name__ for model in kind.response_models)
        member = extend(
            question, kind=word_from([kind_name]), data=_describe_data(kind.data_models)
        )
        members[names[kind_name]] = explained(member, f"Answer it with a `{responses}`.")
    return members | {name: tell_apart_by("kind", names)}


def _describe_data(models: Sequence[type[BaseModel]]) -> Shape:
    members = [refer_to(model.__name__) for model in models] or [{"type": "null"}]
    return members[0] if len(members) == 1 else {"oneOf": members}
