"""The values that a brain can ask for. A parameter that a term does not declare is 0.

To add one, declare it with `ai.core.vocabulary.term` in one of the modules that `dispatch` lists.
"""
