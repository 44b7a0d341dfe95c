"""Terms for real time: the date, the resets, and the day and night that all zones share."""

from ai.core.vocabulary import WordFlag, term
from ai.core.zone import AiZone
from world.core.values import ValueType
from world.entities.real_time import real_time

DAY_SECONDS = 86_400

_calendar_term = term(ValueType.NUMBER, WordFlag.SHADOWABLE)


@_calendar_term
def now(zone: AiZone, row: int, _: float, __: float) -> float:
    """The real time, in seconds since 1970."""
    return real_time(zone)


@_calendar_term
def today(zone: AiZone, row: int, _: float, __: float) -> float:
    """A whole number that rises by 1 at each daily reset."""
    return zone.clock.day


@_calendar_term
def this_week(zone: AiZone, row: int, _: float, __: float) -> float:
    """A whole number that rises by 1 at each weekly reset."""
    return zone.clock.week


@_calendar_term
def until_daily_reset(zone: AiZone, row: int, _: float, __: float) -> float:
    """The real seconds until the next daily reset."""
    return max(zone.clock.day_ends_at - real_time(zone), 0.0)


@_calendar_term
def until_weekly_reset(zone: AiZone, row: int, _: float, __: float) -> float:
    """The real seconds until the next weekly reset."""
    return max(zone.clock.week_ends_at - real_time(zone), 0.0)


@_calendar_term
def real_year(zone: AiZone, row: int, _: float, __: float) -> float:
    """The year, in the world's time zone."""
    return zone.clock.date // 10_000


@_calendar_term
def real_month(zone: AiZone, row: int, _: float, __: float) -> float:
    """The month, from 1 to 12."""
    return zone.clock.date // 100 % 100


@_calendar_term
def real_day(zone: AiZone, row: int, _: float, __: float) -> float:
    """The day of the month, from 1 to 31."""
    return zone.clock.date % 100


@_calendar_term
def real_weekday(zone: AiZone, row: int, _: float, __: float) -> float:
    """The day of the week, from 1 for Monday to 7 for Sunday."""
    return ((real_time(zone) + zone.clock.utc_offset) // DAY_SECONDS + 3) % 7 + 1


@_calendar_term
def real_hour(zone: AiZone, row: int, _: float, __: float) -> float:
    """The hour in the world's time zone, with its fraction: 18.5 at half past six."""
    return (real_time(zone) + zone.clock.utc_offset) % DAY_SECONDS / 3600


@_calendar_term
def time_of_day(zone: AiZone, row: int, _: float, __: float) -> float:
    """The hour of the game's day, from 0 up to 24. It is the same in every zone, and runs through a
    day in the calendar's `day_length`.
    """
    length = zone.catalog.settings.day_length
    return (real_time(zone) + zone.clock.utc_offset) % length / length * 24
