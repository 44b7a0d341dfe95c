"""Reads a real time as a world's calendar does."""

from datetime import date, datetime, time, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from server.sim.data.inputs import SetClock
from world.content.specs.calendar import CalendarSpec


def clock_at(calendar: CalendarSpec, seconds: float) -> SetClock:
    return _whole_second(calendar, int(seconds))._replace(seconds=seconds)


def seconds_at(calendar: CalendarSpec, local: datetime) -> float:
    """Return the real time of a date and time in the world's time zone."""
    return local.replace(tzinfo=ZoneInfo(calendar.timezone)).timestamp()


@lru_cache(maxsize=4)  # every zone asks for the same second
def _whole_second(calendar: CalendarSpec, seconds: int) -> SetClock:
    def reset_on(day: int) -> float:
        return seconds_at(
            calendar, datetime.combine(date.fromordinal(day), time(calendar.reset_hour))
        )

    local = datetime.fromtimestamp(seconds, ZoneInfo(calendar.timezone))
    day = local.toordinal() - (seconds < reset_on(local.toordinal()))
    week, days_in = calendar.week_of(day)
    return SetClock(
        float(seconds),
        (local.utcoffset() or timedelta()).total_seconds(),
        local.year * 10_000 + local.month * 100 + local.day,
        day,
        week,
        reset_on(day + 1),
        reset_on(day + 7 - days_in),
    )
