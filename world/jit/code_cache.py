"""A cache of machine code alone, which is checked before it is loaded.

numba also stores each function's LLVM code, for callers to copy, and parses it at every load. That
would be a sixth of a server's start, for nothing: kernels are called by address.

numba's index and data files have no checksum, so it would unpickle, link and run whatever a power
cut or a bad disk had left. Here a kernel has one file for each sort of CPU, which begins with a
SHA-256 of its place and its contents.
"""

import hashlib
import logging
import uuid
from pathlib import Path
from typing import Any

from llvmlite import binding, ir
from numba.core import serialize
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.registry import cpu_target

DIGEST_BYTES = 32

log = logging.getLogger("teem")


class _MachineCodeOnly(CompileResultCacheImpl):
    def reduce(self, cres: Any) -> Any:
        (name, kind, (machine_code, _)), *rest = cres._reduce()
        entries = cres.fndesc.llvm_func_name, cres.fndesc.llvm_cpython_wrapper_name
        return ((name, kind, (machine_code, _empty_functions(entries))), *rest)


class CacheFile:
    """One kernel's machine code, for this CPU."""

    def __init__(self, folder: Path) -> None:
        cpu = repr(cpu_target.target_context.codegen().magic_tuple())
        self.path = folder / f"{hashlib.sha256(cpu.encode()).hexdigest()[:16]}.bin"

    def read(self) -> bytes | None:
        """None if it is absent or damaged. One that is damaged is removed."""
        try:
            data = self.path.read_bytes()
        except FileNotFoundError:
            return None
        except OSError:  # as from a bad sector
            data = b""
        if data[:DIGEST_BYTES] == self._digest(contents := data[DIGEST_BYTES:]):
            return contents
        facts = {"event": "cache_damaged", "file": str(self.path)}
        log.warning("%s is damaged, and will be compiled again", self.path, extra=facts)
        self.path.unlink(missing_ok=True)
        return None

    def write(self, contents: bytes) -> None:
        """Under another name first, since several processes may be compiling the same."""
        draft = self.path.with_suffix(f".{uuid.uuid4().hex}")
        try:
            draft.write_bytes(self._digest(contents) + contents)
            draft.replace(self.path)
        finally:
            draft.unlink(missing_ok=True)

    def _digest(self, contents: bytes) -> bytes:
        digest = hashlib.sha256(f"{self.path.parent.name}/{self.path.name}".encode())
        digest.update(contents)
        return digest.digest()


class KernelCache(FunctionCache):
    _impl_class = _MachineCodeOnly

    def __init__(self, function: Any, file: CacheFile) -> None:
        super().__init__(function)  # type: ignore[no-untyped-call]
        self._file = file

    def _load_overload(self, sig: Any, target_context: Any) -> Any:
        if contents := self._file.read():
            key, reduced = serialize.loads(contents)
            if key == self._key(sig, target_context.codegen()):
                return self._impl.rebuild(target_context, reduced)
        return None

    def _save_overload(self, sig: Any, data: Any) -> None:
        if self._impl.check_cachable(data):
            kept = self._key(sig, data.codegen), self._impl.reduce(data)
            self._file.write(serialize.dumps(kept))

    def _key(self, signature: Any, codegen: Any) -> Any:
        """For a kernel outside Teem's own packages, whose source is not in its folder's name."""
        key = self._index_key(signature, codegen)  # type: ignore[no-untyped-call]
        return key, self._impl.locator.get_source_stamp()


def _empty_functions(names: tuple[str, ...]) -> bytes:
    """numba looks up only those names in the machine code that the LLVM code defines."""
    module = ir.Module()
    for name in names:
        function = ir.Function(module, ir.FunctionType(ir.VoidType(), []), name)
        ir.IRBuilder(function.append_basic_block()).ret_void()
    return bytes(binding.parse_assembly(str(module)).as_bitcode())
