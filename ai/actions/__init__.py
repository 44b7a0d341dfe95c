"""What tasks do. Players and mobs act through the same actions and checks.

To add one, declare it with `ai.core.vocabulary.action` in one of the modules that `dispatch` lists.
"""
