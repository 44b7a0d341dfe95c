"""The compiler. Only worker processes import it, so a server never loads numba.

front_end   one function's bytecode to LLVM bitcode, through numba
calls       calls to Teem's functions and intrinsics
type_rules  the types of tables, and how compiled code reads them
back_end    a kernel's bitcode and that of its helpers to machine code

This package uses parts of numba that are not public, so Teem pins one minor version of it.
"""
