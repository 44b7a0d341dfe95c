# yaml-language-server: $schema=world.schema.json
sprites:
  hero: &person
    file: art/hero.png
    frame: [32, 32]
    pixels_per_unit: 16               # as in the map's tiles
    anchor: [16, 24]                  # between the feet
    directions: [south, east, north]  # one row each; west is east, mirrored
    stand: {frames: [0, 1], fps: 2}   # frames are columns
    walk: [2, 0, 3, 0]
    strike: {frames: [4, 5, 6], fps: 12}
    die: {row: 3, frames: [0, 1, 2], directions: []}
  fisher: {<<: *person, file: art/fisher.png}
  crab:
    file: art/crab.png
    frame: [32, 32]
    pixels_per_unit: 16
    anchor: [16, 22]
    stand: {frames: [0, 1], fps: 2}
    walk: [2, 3]
    strike: [4, 5]
    die: {row: 1, frames: [0, 1, 2]}
  sword: {file: art/icons.png, frame: [16, 16], stand: [0]}
  pearl: {file: art/icons.png, frame: [16, 16], anchor: [8, 10], stand: [1]}
  coconut: {file: art/icons.png, frame: [16, 16], anchor: [8, 10], stand: [2]}

sounds:
  slash: {file: sounds/slash.wav, volume: 0.6}
  snip: {file: sounds/snip.wav, volume: 0.4}
  chime: {file: sounds/chime.wav, volume: 0.5}    # `cue(chime)` plays it
