"""The YAML model of a world's calendar, which turns real time into dates, resets and nights."""

from typing import Annotated, Literal, get_args
from zoneinfo import available_timezones

from pydantic import AfterValidator, Field

from world.parsing.diagnostics import unknown_name
from world.parsing.schema import Integer, Name, Period, Spec

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
WEEKDAYS = get_args(Weekday)


def _known_timezone(name: str) -> str:
    if name not in (known := available_timezones()):
        raise ValueError(unknown_name("time zone", name, sorted(known)))
    return name


class CalendarSpec(Spec):
    timezone: Annotated[Name, AfterValidator(_known_timezone)] = "UTC"
    """The time zone of dates and resets, by its IANA name, such as `Europe/Paris`."""
    reset_hour: Annotated[Integer, Field(ge=0, le=23)] = 0
    """The hour of the daily and weekly resets, from 0 to 23."""
    reset_day: Weekday = "monday"
    """The day of the weekly reset."""
    day_length: Period = 3600
    """The real seconds in which `time_of_day` runs through one day and night."""

    def week_of(self, day: int) -> tuple[int, int]:
        """Return a day's week, and how many days into that week it is. Day 1 was a Monday."""
        return divmod(day - 1 - WEEKDAYS.index(self.reset_day), 7)
