"""A JSON Schema for a world's files, so that an editor can complete and check them."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from ai.actions.dispatch import ACTIONS
from ai.compiler.symbols.special_forms import SCANS
from ai.core.vocabulary import public_words
from ai.expressions.terms.dispatch import TERMS
from teem.tools.scaffold.descriptions import all_models, descriptions
from world.content.specs.world import WorldSpec
from world.events.event_types import EVENTS
from world.looks.specs import Look

Schema = dict[str, Any]

_BOUNDS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum"}
_SHORT_FORMS = {
    "MapSpec": "string",
    "LineSpec": "array",
    "Patrol": "array",
    "Stop": "array",
    "Member": "string",
    "Learning": "string",
    "Output": "string array",
    "Need": "number string",
    "Trait": "array",
    "Gene": "array",
    "Going": "number",
    "TerrainSpec": "number",
    "Sprite": "string",
    "Animation": "array",
    "Sound": "string",
    **{each.public_name(): "string" for each in Look.__subclasses__()},
}


class _Draft7(GenerateJsonSchema):
    """Generates JSON Schema draft 7, which editors support best."""

    schema_dialect = "http://json-schema.org/draft-07/schema#"

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def normalize_name(self, name: str) -> str:
        """Definitions go by the models' public names, so a class can be renamed in code."""
        public_names = {each.__name__: each.public_name() for each in all_models()}
        return public_names.get(name) or super().normalize_name(name)

    def generate_inner(self, schema: Any) -> Schema:
        """Rename the bounds that pydantic leaves under its own names outside a validator."""
        return {
            _BOUNDS.get(key, key): value for key, value in super().generate_inner(schema).items()
        }

    def tuple_schema(self, schema: Any) -> Schema:
        found = super().tuple_schema(schema)
        found["items"] = found.pop("prefixItems")
        return found


def world_schema() -> Schema:
    """Return the schema. It also covers included files, so no top-level key is required."""
    schema = WorldSpec.model_json_schema(
        ref_template="#/definitions/{model}", schema_generator=_Draft7
    )
    definitions = schema.pop("$defs")
    del schema["required"]
    schema["properties"]["include"] = {
        "description": "Other files to merge, named relative to this one.",
        "anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}],
    }
    schema["properties"]["modules"] = schema["properties"]["include"] | {
        "description": "Modules that ship with Teem, by name. `teem module` lists them."
    }
    models = {each.public_name(): each for each in all_models()}
    for name, model in {"WorldSpec": schema, **definitions}.items():
        model["title"] = name
        for key, text in descriptions(models[name]).items():
            model["properties"][key]["description"] = text
        _describe_words(model["properties"])
        _allow_blanks(model)
    for name, short_form in _SHORT_FORMS.items():
        definitions[name]["type"] += short_form.split()
    return {
        "$schema": _Draft7.schema_dialect,
        **schema,
        "title": "Teem world",
        "definitions": definitions,
    }


def _describe_words(properties: Schema) -> None:
    """List the brain language's words in descriptions, as a schema cannot express its grammar."""
    terms = [*public_words(TERMS).values(), *(word for _, word in SCANS.values())]
    for key, words in (("do", public_words(ACTIONS).values()), ("when", terms)):
        if key in properties:
            properties[key]["description"] += f" The words are {', '.join(map(str, words))}."
    if "event" in properties:
        choices = [{"const": name, "description": event.help} for name, event in EVENTS.items()]
        with_argument = "|".join(name for name, event in EVENTS.items() if event.asks)
        one = {"anyOf": [*choices, {"type": "string", "pattern": rf"^({with_argument})\s*\(.*\)$"}]}
        properties["event"]["anyOf"] = [one, {"type": "array", "items": one}]


def _allow_blanks(model: Schema) -> None:
    """Allow null for optional keys, since a key with no value counts as left out."""
    model["type"] = ["object", "null"]
    for key, value in model["properties"].items():
        if key in model.get("required", ()):
            continue
        if "anyOf" in value:
            value["anyOf"] += [] if {"type": "null"} in value["anyOf"] else [{"type": "null"}]
        elif "type" in value:
            value["type"] = [value["type"], "null"]
            value.get("enum", []).append(None)
