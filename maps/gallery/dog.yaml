# A dog driven by two needs. It is in the first state whose condition is true.

items:
  bone: {heals: 5, duration: 2}

mobs:
  dog: {health: 40, speed: 5, sight: 6, brain: dog}

brains:
  dog:
    vars: {hunger: 0, fatigue: 0}
    params: {hungry: hunger >= 30, tired: fatigue >= 45}
    rules:
      - do: hunger += 1; fatigue += 1       # instant, so it interrupts no task
        cooldown: 1
        continue: true
      - event: received(bone)
        do: cue(wag)
    states:
      eating:
        when: hungry and (has(bone) or exists(nearest_item(bone)))
        rules:
          - when: has(bone)
            do: eat(bone); hunger = 0
          - do: pick_up(nearest_item(bone))
      searching:
        when: hungry
        rules:
          - do: cue(sniff); wander(12)
      sleeping:
        when: tired
        enter: say("Zzz."); wait(10); fatigue = 0
      playing:
        pick: random                # any one of the rules whose conditions are true
        rules:
          - when: idle
            weight: 2
            do: wander(6); wait(1)
          - when: idle
            do: say("Woof!"); wait(2)

scenes:
  kennel:
    spawns:
      - {mob: dog, at: [105, 12], respawn: 30}
      - {item: bone, at: [105, 12], spread: 10, count: 2, respawn: 40}

scenarios:
  a hungry dog eats a nearby bone, even if it is tired:
    map: &yard {size: [30, 30]}
    spawns: [{item: bone, at: [18, 15]}]
    actors: &dog
      rex: {mob: dog, at: [15, 15]}
    steps:
      - do: rex.hunger = 30; rex.fatigue = 45
      - {expect: rex.state == eating, within: 1}
      - {expect: rex.hunger < 5 and not any(items) and not rex.has(bone), within: 5}
      - {expect: rex.state == sleeping, within: 1}

  a hungry dog searches until it finds a bone:
    map: *yard
    spawns: [{item: bone, at: [15, 25]}]
    actors: *dog
    steps:
      - do: rex.hunger = 30
      - {expect: rex.state == searching and rex.moving and rex.cued(sniff), within: 1}
      - {expect: rex.hunger < 5, within: 150}

  a dog wags for a bone, and keeps it until it is hungry:
    map: *yard
    actors:
      rex: {mob: dog, at: [15, 15]}
      hero: {player: true, at: [16, 15]}
    steps:
      - {as: hero, do: "give(rex, bone)"}
      - {expect: rex.cued(wag), within: 3}
      - {expect: rex.has(bone), throughout: 20}
      - {expect: not rex.has(bone), within: 20}

  a fed and tired dog sleeps, and wakes rested:
    map: *yard
    actors: *dog
    steps:
      - do: rex.fatigue = 45
      - {expect: rex.state == sleeping and rex.said("Zzz"), within: 1}
      - {expect: rex.state == sleeping and not rex.moving, throughout: 9}
      - {expect: rex.state == playing and rex.fatigue < 5, within: 2}

  a contented dog barks and strolls:
    map: *yard
    actors: *dog
    steps:
      - do: rex.hunger = -100; rex.fatigue = -100
      - {expect: rex.said("Woof") and rex.distance(rex.home) > 2, within: 90}
      - expect: rex.state == playing
