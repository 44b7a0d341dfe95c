slots: [hand, feet, neck]

refusals:
  too_hurt: You are too hurt for that.
  out_of_reach: You are not near enough.
  blank: There is nothing to write.

commands:
  forge: # slow
    args:
      recipe: {type: item, one_of: [sabre, boots, charm, token]}
      many: {type: whole, min: 1, max: 3, default: 1}
    rules:
      - when: health_pct < 30
        do: refuse(too_hurt)
      - do:
          - wait(0.2 * many)
          - exchange(destroy(pebble, many), create(recipe, many))
          - send(self, spent, what=pebble, many=many)
          - send(self, made, what=recipe, many=many)
          - favourite = newest(recipe)
  scrap:
    args: {thing: own_item}
    do:
      - exchange(move(thing, to=zone), create(pebble, 2))
      - send(self, made, what=pebble, many=2)
  filch:
    args: {whom: entity, thing: item}
    cooldown: 1
    rules:
      - when: distance(whom) > 6
        do: refuse(out_of_reach)
      - do: exchange(move(thing, giver=whom)); infamy += 3; rival = whom
  hone:
    args: {by: {type: number, min: -2, max: 2}}
    when: worn(hand) != nothing
    do: worn(hand).edge += by; send(self, altered); strength += by
  pose:
    args: {words: {type: text, max: 40}, proudly: truth, manner: [briskly, sadly]}
    while_dead: true
    do: title = words; proud = proudly; secret = manner; zone.crier = self; zone.news = words
  camp:
    args: {spot: place, whom: {type: entity, default: nobody}}
    rules:
      - when: exists(whom)
        do: tent = whom; zone.beacon = whom; approach(whom, 2, 1); cache = self
      - do: tent = spot; zone.beacon = spot; approach(spot, 2, 1); cache = home
  conjure:
    args: {what: {type: mob, one_of: [familiar]}, boon: effect, knack: ability}
    cooldown: 2
    when: ready(knack)
    do: summon(what, 1, seconds=6); apply(boon)
  flaunt:
    args: {thing: own_item}
    do: favourite = thing; heirloom = thing; zone.fashion = thing
  engrave: # a script answers it
    args: {thing: own_item, words: {type: text, max: 40}}

dialogues:
  stall:
    wary:
      when: source.infamy > 4
      say: "You again, {source}."
      choices:
        - {say: Sorry., do: source.infamy = 0, goto: start}
        - {say: Never.}
    counter:
      say: "What will it be, {source}? I have made {sales} sales."
      choices:
        - say: A sabre.
          do:
            - exchange(move(coin, sabre.price, giver=source), create(sabre, to=source))
            - send(source, made, what=sabre, many=1)
            - source.newest(sabre).maker = source.name
            - sales += 1
          goto: counter
          otherwise: too_dear
        - say: That charm.
          when: has(charm)
          do: exchange(move(coin, giver=source), move(charm, to=source)); sales += 1; patron = source
          goto: start
        - say: Buy what is in my hand.
          when: source.worn(hand) != nothing
          do: exchange(move(source.worn(hand), giver=source), move(pebble, 3, to=source))
          goto: counter
          otherwise: too_dear
        - {say: What else?, goto: too_dear}
        - say: Goodbye.
    too_dear:
      say: That is all that I can do.
      choices: [{say: I see., goto: start}, {say: Goodbye.}]
  gossip:
    greeting:
      say: "They say {zone.news}."
      choices:
        - {say: Go on., do: zone.waves += 1, goto: greeting}
        - {say: Get lost., do: "hurt(1000)", goto: greeting}
        - {say: Goodbye.}
