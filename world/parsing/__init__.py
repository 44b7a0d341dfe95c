"""Reading a designer's YAML and JSON files, and reporting mistakes by file and line.

- files: reads files from disk, or from a stored copy of a world
- yaml_document: parses one YAML file, and finds the line of any value
- sources: merges `world.yaml` with the files that it includes
- schema: the base class and field types of the YAML models
- validation: builds a model from data, leaving out invalid values if asked
- error_messages: rewords pydantic's errors for designers
- diagnostics: `Diagnostic`, `WorldError` and "did you mean" hints
- findings: collects the errors and warnings of one world

The models themselves are in `world.content.specs`, `world.maps` and `world.looks`, and the brain
language is parsed in `ai.compiler`. This package may import only `world.core` and `world.jit`.
"""
