# Planning (GOAP). The woodcutter's goal is a stack of three logs. With an axe he fells trees.
# Without one he buys another if he has the coins, or else gathers deadwood, which is slow.

items:
  axe: {look: knife}
  log: {look: {shape: scroll, colour: saddlebrown}}

mobs:
  woodcutter:
    look: {shape: person, colour: forestgreen}
    speed: 5
    items: {axe: 1, coin: 3}
    brain: woodcutter

brains:
  woodcutter:
    vars: {stacked: 0}
    beliefs: {has_axe: has(axe), coins: held(coin), logs: held(log), stack: stacked}
    operators:
      fell:
        when: has_axe and logs < 3
        effect: logs += 1
        cost: 2
        at: grove
        do: wait(2); exchange(create(log))
      gather:
        when: logs < 3
        effect: logs += 1
        cost: 8
        at: thicket
        do: wait(8); exchange(create(log))
      buy_axe:
        when: coins >= 3 and not has_axe
        effect: has_axe = true; coins -= 3
        at: smithy
        do: exchange(destroy(coin, 3), create(axe)); say("A new axe, then.")
      stack_logs:
        when: logs > 0
        effect: stack += logs; logs = 0
        at: woodpile
        do: stacked += held(log); exchange(destroy(log, held(log)))
    goals:
      firewood: stack >= 3
    rules:
      - event: interact
        when: has(axe)
        do: exchange(move(axe, to=source)); say("Thief!")
        tasks: keep
      - do: achieve(firewood); say("That will see me through."); wait(10); stacked = 0

scenes:
  woodlot:
    zone: academy
    regions:
      grove: {circle: [68, 6, 2]}
      thicket: {circle: [86, 6, 2]}
      smithy: {circle: [86, 22, 2]}
      woodpile: {circle: [70, 22, 2]}
    spawns: [{mob: woodcutter, at: [77, 15], respawn: 10}]

scenarios:
  a woodcutter robbed of his axe plans anew:
    map: &lot {size: [30, 30]}
    regions: &places
      grove: {circle: [6, 6, 2]}
      thicket: {circle: [24, 6, 2]}
      smithy: {circle: [24, 22, 2]}
      woodpile: {circle: [8, 22, 2]}
    actors:
      will: {mob: woodcutter, at: [10, 10]}
      hero: {player: true, at: [6, 9]}
    steps:
      - {expect: will.held(log) == 1, within: 5}
      - {as: hero, do: interact(will)}
      - {expect: hero.has(axe), within: 1}
      - {expect: will.said("A new axe") and will.held(log) == 1, within: 7}
      - {expect: will.stacked == 3, within: 14}

  with no axe and no coins, he gathers deadwood:
    map: *lot
    regions: *places
    actors:
      will: {mob: woodcutter, at: [20, 10], items: {axe: 0, coin: 0}}
    steps:
      - {expect: will.held(log) == 1 and will.inside(thicket), within: 11}
