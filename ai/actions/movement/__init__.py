"""Actions that move or turn a body.

    basic_moves          `move_to`, `wander`, `approach`, `follow`, `teleport`, `flee`, `go_home`
    cover                `dodge` and `take_cover`
    direct_input         `steer`, for keyboards and gamepads
    facing               `face` and `turn`
    patrol               `patrol`
    steering_behaviours  `flock`, `seek`, `arrive`, `pursue` and `evade`
    tracking             `track` and `retrace`
    travel               `travel`, along the zone's roads

Path following is in `ai.movement`, and steering forces are in `ai.steering`. This package may
import `ai.actions.checks`, the packages below `ai.actions`, and `world`.
"""
