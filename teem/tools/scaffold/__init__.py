"""Files that are generated for designers.

starter        writes the starter world for `teem new`, from the files in `starter_world`
json_schema    the JSON Schema of a world's files
reference      the reference page
descriptions   reads the help text of the content models' fields

The schema and the reference are derived from the declarations of the models, commands and brain
language, so their text is edited there. This package may import the engine and `protocol`, but no
other tool.
"""
