"""A designer's commands: making, checking, testing and explaining a world."""
