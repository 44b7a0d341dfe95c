"""`teem codegen`: a world's commands, variables, messages and names, as types for its clients.

typescript, python, gdscript  each writes one language's file
identifiers                   names that a language accepts
interface                     reads the types from a compiled world
shapes                        the types, apart from any language
"""
