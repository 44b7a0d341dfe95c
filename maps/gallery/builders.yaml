# Squad planning (GOAP). The crew's goal is a lit beacon. Independent steps go to several members at
# once, and the squad replans if the member assigned to light it dies.

mobs:
  hauler: {look: {shape: person, colour: peru}, speed: 6, brain: hand}
  lamplighter: {extends: hauler, look: {shape: wizard, colour: gold}}

squads:
  crew:
    members: [{mob: lamplighter, role: lighter}, {mob: hauler, count: 3}]
    vars: {faggots: 0, lit: false}
    brain: crew

brains:
  hand:
    rules: [do: obey()]

  crew:
    beliefs: {fuel: faggots, burning: lit}
    operators:
      haul:
        by: anyone
        when: not burning
        effect: fuel += 1
        at: stockpile
        do: wait(1); approach(beacon, 1); squad.faggots += 1
      light:
        by: lighter
        when: fuel >= 3
        effect: burning = true
        at: beacon
        do: wait(1); squad.lit = true; say("Let there be light!")
      rub_sticks:
        by: anyone
        when: fuel >= 3
        effect: burning = true
        cost: 5
        at: beacon
        do: wait(5); squad.lit = true; say("At last, a spark.")
    goals:
      signal_fire: burning
    rules:
      - do: achieve(signal_fire); wait(15); faggots = 0; lit = false

scenes:
  beacon:
    zone: academy
    regions:
      stockpile: {circle: [98, 6, 2]}
      beacon: {circle: [116, 12, 2]}
    spawns: [{squad: crew, at: [108, 20], respawn: 20}]

scenarios:
  three haul at once, and then the lamplighter lights the beacon:
    map: &hill {size: [30, 30]}
    regions: &sites
      stockpile: {circle: [5, 6, 2]}
      beacon: {circle: [23, 12, 2]}
    spawns: &crew [{squad: crew, at: [15, 20]}]
    actors: &cast
      gang: {find: crew}
      lucy: {find: lamplighter}
    steps:
      - {expect: "count(mobs, it.kind == hauler, within=stockpile) == 3", within: 5}
      - {expect: gang.lit and gang.faggots == 3 and lucy.said("light"), within: 9}

  without its lamplighter, the crew finds another way:
    map: *hill
    regions: *sites
    spawns: *crew
    actors: *cast
    steps:
      - {expect: gang.faggots == 3, within: 10}
      - do: hurt(1000, lucy)
      - {expect: gang.lit and said("a spark"), within: 8}
