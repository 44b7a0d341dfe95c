# Friends: both must agree, and each then sees where the other is.
refusals:
  friend_is_you: That is you.
  already_friends: You are friends already.
  not_friends: You have no friend or request of that name.

records:
  friend_list:
    key: character
    fields:
      friends: {type: set, of: character, limit: 100}
      askers: {type: list, of: character, limit: 50}       # the oldest gives way to a new one

channels:
  friends:
    members: friend_list[self].friends

player:
  rules:
    - event: joined
      when: has_account
      do: tell_friends(self, true)
    - event: left_game
      when: has_account
      do: zone.tell_friends(self, false)

transactions:
  tell_friends:
    args: {who: character, is_online: truth}
    do: send(friend_list[who].friends, friend_presence, who=who, is_online=is_online)

commands:
  friend_add:
    help: Ask a character to be your friend, or accept its request.
    args: {who: character}
    rate: 0.5
    let:
      mine: friend_list[self]
      theirs: friend_list[who]
    rules:
      - when: who == self
        do: refuse(friend_is_you)
      - when: who in mine.friends
        do: refuse(already_friends)
      - when: who in mine.askers
        do:
          - mine.askers.remove(who)
          - mine.friends.add(who)
          - theirs.friends.add(self)
          - send(who, friend_added, who=name)
      - when: ignored_by(who)
        do: refuse(ignored)
      - when: self in theirs.askers
        do: refuse(cooldown)
      - do:
          - theirs.askers = theirs.askers[-49:]
          - theirs.askers.add(self)
          - send(who, friend_request, who=name)

  friend_remove:
    help: End a friendship, or turn a request down.
    args: {who: text}                  # not a character, as it may have been deleted
    let:
      mine: friend_list[self]
      friend: "[each for each in mine.friends if lower(each) == lower(who)][0]"
      asker: "[each for each in mine.askers if lower(each) == lower(who)][0]"
    rules:
      - when: friend != nobody
        do: mine.friends.remove(friend); friend_list[friend].friends.remove(self)
      - when: asker != nobody
        do: mine.askers.remove(asker)
      - do: refuse(not_friends)

  friends:
    help: List your friends, with the zone of each that is online.
    rate: 1
    let:
      mine: friend_list[self]
      places: "{each: zone_of(each) for each in mine.friends}"
    do: send(self, friends, friends=places, requests=mine.askers)
