"""The line of help under each field of a model.

pydantic can read these too, but only as each class is made, which would slow every start by 0.3 s.
"""

import ast
import inspect
from itertools import pairwise

from world.parsing.schema import Spec


def own_descriptions(model: type[Spec]) -> dict[str, str]:
    """By key, of the fields that this class itself declares."""
    (definition,) = ast.parse(inspect.getsource(model)).body
    assert isinstance(definition, ast.ClassDef)
    found = {}
    for pair in pairwise(definition.body):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=text)):
                found[model.model_fields[name].alias or name] = " ".join(str(text).split())
    return found


def descriptions(model: type[Spec]) -> dict[str, str]:
    """With those that it inherits."""
    bases = (base for base in reversed(model.__mro__) if issubclass(base, Spec))
    return {key: text for base in bases for key, text in own_descriptions(base).items()}


def all_models(base: type[Spec] = Spec) -> list[type[Spec]]:
    return [each for model in base.__subclasses__() for each in (model, *all_models(model))]
