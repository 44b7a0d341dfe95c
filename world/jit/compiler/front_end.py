"""Translating one Python function to LLVM bitcode, with numba's type inference and lowering.

This runs only the passes of numba's pipeline that Teem's code needs, and stops before numba would
link, optimise and load the function.
"""

from functools import cache
from types import FunctionType
from typing import Any, NamedTuple

from llvmlite import binding
from numba.core import cgutils, compiler, errors, funcdesc, lowering, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.datamodel import models
from numba.core.datamodel.registry import register_default
from numba.core.postproc import PostProcessor
from numba.core.registry import cpu_target
from numba.core.rewrites import rewrite_registry
from numba.core.ssa import reconstruct_ssa
from numba.core.targetconfig import ConfigStack
from numba.core.typed_passes import PreLowerStripPhis, type_inference_stage
from numba.core.typing.templates import signature as make_signature
from numba.extending import typeof_impl

from world.jit.compiler import calls
from world.jit.compiler.type_rules import numba_type
from world.jit.functions import Function, as_function
from world.jit.hints import is_concrete
from world.jit.intrinsics import Intrinsic
from world.jit.target import CHECKS_BOUNDS


class _Typed(NamedTuple):
    """A function after type inference."""

    function: Function
    code: Any  # numba's intermediate representation
    signature: Any
    variables: Any  # the type of each
    calls: Any  # the signature of each


class _Callee(types.Callable, types.Dummy):
    """The type of a name that stands for one of Teem's functions or intrinsics."""

    def __init__(self, target: Function | Intrinsic) -> None:
        self.target = target
        super().__init__(target.symbol if isinstance(target, Function) else repr(target))

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        if isinstance(self.target, Intrinsic):
            signature = calls.intrinsic_signature(self.target, args)
        elif self.target.is_generic:
            signature = _infer(self.target, _specialised(self.target, args)).signature
        else:
            signature = calls.declared_signature(self.target)
        if kws or len(args) != len(signature.args):
            raise errors.TypingError(f"{self.name} takes {len(signature.args)} unnamed arguments")
        return signature

    def get_call_signatures(self) -> Any:
        return [], False

    def get_impl_key(self, sig: Any) -> Any:
        return self.target


register_default(_Callee)(models.OpaqueModel)


def _type_of_callee(value: Any, _: Any) -> _Callee | None:
    target = value if isinstance(value, Intrinsic) else as_function(value)
    return _Callee(target) if target else None


for _class in FunctionType, Function, Intrinsic:
    typeof_impl.register(_class)(_type_of_callee)


class _Library:
    """Stands in for numba's code library, and only collects what lowering gives it."""

    def __init__(self, codegen: Any) -> None:
        self.codegen, self.create_ir_module = codegen, codegen._create_empty_module
        self.modules: list[Any] = []
        self.numba_libraries: dict[Any, None] = {}  # numba writes some built-ins in Python
        self.generics: dict[str, _Typed] = {}  # by symbol

    def add_ir_module(self, module: Any) -> None:
        self.modules.append(binding.parse_assembly(str(module)))

    def add_linking_library(self, library: Any) -> None:
        self.numba_libraries[library] = None


class _Lower(lowering.Lower):
    def emit_environment_object(self) -> None:
        """Emit nothing: an environment holds Python objects, and compiled code has none."""

    def alloca_lltype(self, name: str, lltype: Any, datamodel: Any = None) -> Any:
        """Leave out the variable's description for debuggers, which is slow to make."""
        return cgutils.alloca_once(self.builder, lltype, name=name, zfill=False)

    def lower_expr(self, resty: Any, expr: Any) -> Any:
        if expr.op == "cast":  # of the value that is returned
            _require_fit(self.typeof(expr.value.name), resty, expr.loc)
        return super().lower_expr(resty, expr)

    def _lower_call_normal(self, fnty: Any, expr: Any, signature: Any) -> Any:
        if not isinstance(fnty, _Callee):
            return super()._lower_call_normal(fnty, expr, signature)
        for argument, wanted in zip(expr.args, signature.args, strict=False):
            _require_fit(self.typeof(argument.name), wanted, expr.loc)
        values = self.fold_call_args(fnty, signature, expr.args, expr.vararg, expr.kws)
        context, builder, target = self.context, self.builder, fnty.target
        if isinstance(target, Intrinsic):
            return calls.call_intrinsic(context, builder, target, signature, values)
        if target.is_kernel:
            return calls.call_kernel(context, builder, target, signature, values)
        symbol = target.symbol
        if target.is_generic:
            symbol += repr(signature.args)
            if symbol not in self.library.generics:
                self.library.generics[symbol] = typed = _infer(target, signature.args)
                _lower(typed, symbol, self.library)
        return calls.call_by_name(context, builder, symbol, signature, values)


def translate(function: Function) -> binding.ModuleRef:
    """Return a module that defines the function, and only declares the functions that it calls."""
    with global_compiler_lock, ConfigStack().enter(_flags()):
        library = _Library(_context().codegen())
        typed = _infer.__wrapped__(function, calls.declared_signature(function).args)
        _lower(typed, function.symbol, library)
        module = library.modules.pop()
        for other in library.modules:
            module.link_in(other)
        for each in library.numba_libraries:
            each._ensure_finalized()
            module.link_in(each._get_module_for_linking(), preserve=True)
        return module


@cache
def _flags() -> Any:
    """Reference counting is off because nothing allocates. fastmath is off for determinism."""
    flags = compiler.Flags()
    flags.nrt, flags.error_model, flags.boundscheck = False, "numpy", CHECKS_BOUNDS
    flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    return flags


@cache
def _context() -> Any:
    typing, target = cpu_target.typing_context, cpu_target.target_context
    typing.refresh()
    target.refresh()
    # numba tries every overload of an operator again at each use, and in each round of inference.
    resolve = typing.resolve_function_type
    remembered = cache(lambda function, arguments: resolve(function, arguments, {}))
    typing.resolve_function_type = lambda function, arguments, keywords: (
        resolve(function, arguments, keywords)
        if keywords
        else remembered(function, tuple(arguments))
    )
    typing.resolve_getattr = cache(typing.resolve_getattr)
    return compiler._make_subtarget(target, _flags())


def _specialised(function: Function, arguments: Any) -> tuple[Any, ...]:
    return tuple(
        numba_type(hint) if is_concrete(hint) else types.unliteral(given)
        for hint, given in zip(function.parameters, arguments, strict=False)
    )


@cache
def _infer(function: Function, arguments: tuple[Any, ...]) -> _Typed:
    context, state = _context(), compiler.StateDict(typemap=None, calltypes=None)
    state.func_ir = compiler.run_frontend(function.python)
    rewrite_registry.apply("before-inference", state)  # such as of constant indexes and powers
    code = reconstruct_ssa(state.func_ir)
    PostProcessor(code).run()
    declared = numba_type(function.result) if is_concrete(function.result) else None
    variables, result, signatures, _ = type_inference_stage(
        context.typing_context, context, code, arguments, declared
    )
    code = PreLowerStripPhis()._strip_phi_nodes(code)
    return _Typed(function, code, make_signature(result, *arguments), variables, signatures)


def _lower(typed: _Typed, symbol: str, library: _Library) -> None:
    context = _context()
    descriptor = funcdesc.PythonFunctionDescriptor.from_specialized_function(
        typed.code,
        typed.variables,
        typed.signature.return_type,
        typed.calls,
        mangler=lambda *_, **__: symbol,
        inline=typed.function.is_inlined,
        noalias=False,
        abi_tags=(),
    )
    with context.push_code_library(library):
        _Lower(context, library, descriptor, typed.code).lower()


def _require_fit(given: Any, wanted: Any, place: Any) -> None:
    """Refuse a conversion that numba would make silently, and that could change a value."""
    given = types.unliteral(given)
    if isinstance(given, types.BaseTuple) and isinstance(wanted, types.BaseTuple):
        for member, wanted_member in zip(given, wanted, strict=True):
            _require_fit(member, wanted_member, place)
    elif given != wanted and (
        given == types.uint64
        or (isinstance(given, types.Float) and not isinstance(wanted, types.Float))
        or not cpu_target.typing_context.can_convert(given, wanted)
    ):
        raise errors.TypingError(f"the annotation is {wanted}, but the value is {given}", place)
