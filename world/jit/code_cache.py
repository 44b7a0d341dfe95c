"""A cache that stores only machine code, and verifies it before loading.

numba's own cache also stores each function's LLVM code, so that callers can inline it, and parses
that code at every load. This would take a sixth of a server's startup for no gain, because kernels
are called by address.

numba's index and data files have no checksum, so it would unpickle, link and run whatever a power
cut or a bad disk had left. Here a kernel has one file per CPU type, which begins with a SHA-256 of
the file's name, its folder's name and its contents.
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
        """Return the contents, or None if the file is missing or damaged. Delete a damaged file."""
        try:
            data = self.path.read_bytes()
        except FileNotFoundError:
            return None
        except OSError:  # such as from a bad sector
            data = b""
        if data[:DIGEST_BYTES] == self._digest(contents := data[DIGEST_BYTES:]):
            return contents
        details = {"event": "cache_damaged", "file": str(self.path)}
        log.warning("%s is damaged, and will be compiled again", self.path, extra=details)
        self.path.unlink(missing_ok=True)
        return None

    def write(self, contents: bytes) -> None:
        """Write to a temporary file and rename it, since other processes may be writing too."""
        temporary = self.path.with_suffix(f".{uuid.uuid4().hex}")
        try:
            temporary.write_bytes(self._digest(contents) + contents)
            temporary.replace(self.path)
        finally:
            temporary.unlink(missing_ok=True)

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
            entry = self._key(sig, data.codegen), self._impl.reduce(data)
            self._file.write(serialize.dumps(entry))

    def _key(self, signature: Any, codegen: Any) -> Any:
        """Return the cache key, which includes the source file's stamp.

        The stamp is for kernels outside Teem's packages, whose source is not hashed into the cache
        folder's name.
        """
        key = self._index_key(signature, codegen)  # type: ignore[no-untyped-call]
        return key, self._impl.locator.get_source_stamp()


def _empty_functions(names: tuple[str, ...]) -> bytes:
    """Return LLVM bitcode that defines an empty function for each name.

    numba looks up a name in the machine code only if the LLVM code defines it.
    """
    module = ir.Module()
    for name in names:
        function = ir.Function(module, ir.FunctionType(ir.VoidType(), []), name)
        ir.IRBuilder(function.append_basic_block()).ret_void()
    return bytes(binding.parse_assembly(str(module)).as_bitcode())
