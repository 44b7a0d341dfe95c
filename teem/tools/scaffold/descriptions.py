"""Reads the docstring under each field of a content model.

pydantic can read these too, but only when a class is defined, which would slow every start by 0.3
s.
"""

import ast
import inspect
from itertools import pairwise

from world.parsing.schema import Spec


def own_descriptions(model: type[Spec]) -> dict[str, str]:
    """Return the descriptions of the fields that this class itself declares, by key."""
    (definition,) = ast.parse(inspect.getsource(model)).body
    assert isinstance(definition, ast.ClassDef)
    found = {}
    for pair in pairwise(definition.body):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=text)):
                found[model.model_fields[name].alias or name] = " ".join(str(text).split())
    return found


def descriptions(model: type[Spec]) -> dict[str, str]:
    """Return the descriptions of all of a model's fields, including inherited ones, by key."""
    bases = (base for base in reversed(model.__mro__) if issubclass(base, Spec))
    return {key: text for base in bases for key, text in own_descriptions(base).items()}


def all_models(base: type[Spec] = Spec) -> list[type[Spec]]:
    return [each for model in base.__subclasses__() for each in (model, *all_models(model))]
