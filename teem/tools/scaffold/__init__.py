"""What is written for designers: a starter world, a JSON Schema and the reference page.

The last two derive from the declarations of the models and of the brain language's words.
"""
