# yaml-language-server: $schema=world.schema.json
# A small island with art of its own. Open island.tmx in Tiled to change the map.
format: 1
name: Pearl Cove
include: [art.yaml, scenarios.yaml]
talk_range: 1.5

player:
  health: 100
  speed: 4.5
  radius: 0.3
  faction: islanders
  abilities: [sword]
  items: {coconut: 2}
  look: {sprite: hero}

abilities:
  sword: {range: 0.9, damage: 12, cooldown: 0.6, look: {sprite: sword}, sound: slash}
  pinch: {range: 0.5, damage: 5, cooldown: 1.2, sound: snip}

items:
  coconut: {heals: 40, look: {sprite: coconut}}
  pearl: {look: {sprite: pearl}}

mobs:
  fisher: {speed: 0, radius: 0.3, faction: islanders, look: {sprite: fisher}}
  crab:
    health: 36
    speed: 2.5
    radius: 0.35
    sight: 3
    leash: 10
    faction: crabs
    enemies: [islanders]
    abilities: [pinch]
    loot: {pearl: 1}
    brain: scuttler
    look: {sprite: crab, colour: coral}     # the colour of its burst as it dies
  king_crab:
    extends: crab
    health: 120
    radius: 0.6
    look: {size: 2}

brains:
  scuttler:
    states:
      roam:
        rules:
          - event: [enemy_spotted, attacked]
            do: goto(fight)
          - when: idle
            do: wander(3); wait(random(1, 4))
      fight:
        rules:
          - do: attack(target)

quests:
  pearls:
    title: Pearls for the fisher
    text: The crabs on the east beach have been at my oysters. Bring me three pearls.
    giver: fisher
    steps: [{collect: pearl, count: 3}]
    rewards: {coconut: 3}

zones:
  island:
    map: {file: island.tmx, look: {tiles: true}}
    entry: [17, 17]
    regions: {pier_end: {rect: [16, 27, 2, 2]}}
    spawns:
      - {mob: fisher, at: [14.8, 16.6], respawn: 10}
      - {mob: crab, at: [35, 17], count: 4, spread: 3, respawn: 20}
      - {mob: king_crab, at: [37, 24], respawn: 60}
    triggers:
      view:
        event: entered(pier_end)
        cooldown: 5
        do: cue(chime); whisper(source, "Nothing but sea, all the way to the sky.")
