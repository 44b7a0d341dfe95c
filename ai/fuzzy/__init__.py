"""Fuzzy logic.

sets    how far a number is in a set
moods   variables that fuzzy rules work out
"""
