"""TODO."""

from world.jit import Row
from world.state.fields import Text, Ticks

MAX_LESSONS = 4096  # of one zone: each is of one choice against one sort of opponent


class Lesson(Row):
    """What one choice has come to, for one kind of mob against one sort of opponent."""

    kind: int  # these four are names or texts
    name: int
    against: Text
    choice: int
    value: float
    tries: int
    tried_at: Ticks


class LearningTrial(Row):
    """A choice whose outcome is not yet known."""

    name: int  # 0 for none
    against: Text
    choice: int
    opponent: int  # a handle
    score: float  # as it was drawn
