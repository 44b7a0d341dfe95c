"""Small worlds for the inspector's tests."""
