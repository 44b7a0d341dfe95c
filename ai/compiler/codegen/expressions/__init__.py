"""Compiles expressions.

expression_compiler  operators and brain parameters
literals             numbers, texts and names
references           variables, facts, terms and script calls
scans                queries over a group, such as `any` and `nearest`
collections          whatever takes or gives a collection, a container or a character
records              records, rankings and presence
fuzzy                fuzzy conditions
arguments            the arguments of a call
emitter              single instructions
"""
