"""A stat is (base + flat modifiers) * multipliers, and variables stay within their bounds."""

import math

from world.core.roles import Role
from world.core.values import ValueType


def check_variables(now, checked):
    worn, bases = _worn_by_row(now), now.bases.T.tolist()
    counts, powers = now.fighters["effect_count"].tolist(), now.fighters["power"].tolist()
    built_in = now.entities[["speed", "max_health", "health", "stunned"]].tolist()
    for row, numbers in now.numbers.items():
        if now.roles[row] == Role.PILE:
            continue
        stats, declared = now.entries[row].stats, now.declared[row]
        names = now.active_effects["name"][: counts[row], row].tolist() if counts[row] else ()
        effects = [now.spec.effects[now.text(name)] for name in names]
        adds, factors = _modifiers(now, effects, worn.get(row, ()))
        speed, max_health, health, stunned = built_in[row]
        found = {"speed": speed, "max_health": max_health, "power": powers[row]}
        wanted = {"speed": stats.speed, "max_health": stats.health, "power": 1}
        for slot, (name, variable) in enumerate(declared.items()):
            if name in stats.stats:
                found[name], wanted[name] = numbers[name], bases[row][slot]
            elif _is_out_of_bounds(numbers[name], variable, numbers):
                now.fail("variables", f"{now.label(row)} has {name} out of bounds: {numbers}")
        for name, base in wanted.items():
            value = (base + adds.get(name, 0)) * factors.get(name, 1)
            value = _bounded(value, declared[name], numbers) if name in declared else value
            if abs(found[name] - value) > (0.00051 if name == "speed" else 1e-9):
                now.fail("variables", f"{now.label(row)} has {name} {found[name]}, not {value}")
        if health > max_health or stunned != any(each.stun for each in effects):
            now.fail("variables", f"{now.label(row)} has too much health, or the wrong stun")
        checked["modified stats"] += bool(effects and row in worn)


def _worn_by_row(now):
    worn = {}
    for instance in now.instances.values():
        if instance.slot:
            worn.setdefault(instance.holder, []).append(instance)
    return worn


def _is_out_of_bounds(value, variable, numbers):
    has_bounds = variable.min is not None or variable.max is not None
    return has_bounds and _bounded(value, variable, numbers) != value


def _modifiers(now, effects, worn):
    adds, factors = {}, {}
    for effect in effects:
        factors["speed"] = factors.get("speed", 1) * effect.speed
        factors["power"] = factors.get("power", 1) * effect.power
    gear = [(now.spec.items[each.item], each.properties) for each in worn]
    for source, properties in [*((each, {}) for each in effects), *gear]:
        for name, amount in source.adds.items():
            adds[name] = adds.get(name, 0) + properties.get(amount, amount)
        for name, amount in source.multiplies.items():
            factors[name] = factors.get(name, 1) * properties.get(amount, amount)
    return adds, factors


def _bounded(value, variable, numbers):
    least = -math.inf if variable.min is None else numbers.get(variable.min, variable.min)
    most = math.inf if variable.max is None else numbers.get(variable.max, variable.max)
    return max(min(value, most), least)


def check_variables_carried_over(before, now):
    """A reload keeps a player's variables, matched by name and type. A stat keeps its base."""
    for row in now.players:
        old, new = _stored(before, row), _stored(now, row)
        for key in old.keys() & new.keys():
            name, of_type = key
            is_free = not now.declared[row][name].bounds and of_type is not ValueType.ITEM
            if is_free and old[key] != new[key]:
                now.fail("variables", f"a reload took {name} from {old[key]} to {new[key]}")


def _stored(now, row):
    stats = now.entries[row].stats.stats
    return {
        (name, variable.value_type): (now.bases if name in stats else now.variables)[slot, row]
        for slot, (name, variable) in enumerate(now.declared[row].items())
    }
