"""Records of what mobs have learned about their choices."""

from world.jit import Row
from world.state.fields import Text, Ticks

MAX_LESSONS = 4096  # per zone; a lesson is about one choice against one type of opponent


class Lesson(Row):
    """The learned value of one choice, for one kind of mob against one type of opponent."""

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
    score: float  # the score when the choice was made
