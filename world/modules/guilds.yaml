# Guilds, with ranks, a vault and a chat channel.
#
# The ranks are 1 for a recruit, 2 for a member, 3 for an officer and 4 for the leader.
params:
  guild_invite_rank: 3
  guild_kick_rank: 3
  guild_withdraw_rank: 2
  guild_vault_is_open: true           # a condition, such as inside(guild_hall)

refusals:
  in_guild: That character is in a guild already.
  no_guild: You are in no guild.
  guild_name_taken: There is already a guild of that name.
  not_in_your_guild: Nobody in your guild has that name.
  guild_rank_too_low: Your rank is too low for that.
  guild_needs_leader: Make someone else the leader first.
  guild_vault_closed: You are not at the vault.

records:
  guild:                              # by its name in lower case
    fields:
      title: ""
      notice: ""
      leader: {type: character}
      members: {type: map, key: character, of: number, limit: 200}      # their ranks
      invited: {type: list, of: character, limit: 50}
      vault: {type: container, limit: 60}
  guild_card:
    key: character
    fields:
      guild: ""
      invitations: {type: list, limit: 10}                # the oldest gives way to a new one

channels:
  guild:
    members: guild[guild_card[self].guild].members

commands:
  guild_found:
    help: Found a guild, and lead it.
    args: {title: {type: text, min: 3, max: 24}}
    chat: true
    let:
      card: guild_card[self]
      new: guild[lower(title)]
    rules:
      - when: card.guild != ""
        do: refuse(in_guild)
      - when: guild_card[new.leader].guild == new.key
        do: refuse(guild_name_taken)
      - when: len([each for each in new.members if guild_card[each].guild == new.key]) > 0
        do: refuse(guild_name_taken)
      - do:                            # a guild whose members have all been deleted gives way
          - exchange(destroy(everything, giver=new.vault))
          - new.members.clear(); new.invited.clear(); new.notice = ""
          - new.title = title; new.leader = self; new.members[self] = 4; card.guild = new.key

  guild_invite:
    help: Invite a character to your guild.
    args: {who: character}
    rate: 0.5
    let:
      own: guild[guild_card[self].guild]
      card: guild_card[who]
    rules:
      - when: not exists(own)
        do: refuse(no_guild)
      - when: own.members[self] < guild_invite_rank
        do: refuse(guild_rank_too_low)
      - when: card.guild != ""
        do: refuse(in_guild)
      - when: ignored_by(who)
        do: refuse(ignored)
      - when: own.key in card.invitations and who in own.invited
        do: refuse(cooldown)
      - do:
          - card.invitations = card.invitations[-9:]
          - card.invitations.add(own.key)
          - own.invited = own.invited[-49:]
          - own.invited.add(who)
          - send(who, guild_invitation, title=own.title, by=name)

  guild_join:
    help: Join a guild that has invited you.
    args: {title: text}
    let:
      card: guild_card[self]
      new: guild[lower(title)]
    rules:
      - when: card.guild != ""
        do: refuse(in_guild)
      - when: self not in new.invited
        do: refuse(not_invited)
      - do:
          - new.invited.remove(self)
          - new.members[self] = 1
          - card.guild = new.key
          - card.invitations.clear()
          - send(guild, guild_news, words="{name} has joined the guild.")

  guild_decline:
    help: Decline a guild's invitation.
    args: {title: text}
    let:
      card: guild_card[self]
      new: guild[lower(title)]
    rules:
      - when: self not in new.invited
        do: refuse(not_invited)
      - do:
          - new.invited.remove(self)
          - card.invitations = [each for each in card.invitations if each != new.key]
          - send(new.members, guild_news, words="{name} has declined to join the guild.")

  guild_leave:
    help: Leave your guild. The last to leave disbands it, once its vault is empty.
    let:
      card: guild_card[self]
      own: guild[card.guild]
    rules:
      - when: not exists(own)
        do: refuse(no_guild)
      - when: len(own.members) == 1
        do: delete(own); card.guild = ""
      - when: own.leader == self
        do: refuse(guild_needs_leader)
      - do:
          - own.members.remove(self)
          - card.guild = ""
          - send(own.members, guild_news, words="{name} has left the guild.")

  guild_kick:
    help: Remove a character of a lower rank from your guild.
    args: {who: text}                  # not a character, as it may have been deleted
    let:
      own: guild[guild_card[self].guild]
      before: own.members
      other: "[each for each in own.members if lower(each) == lower(who)][0]"
    rules:
      - when: other == nobody
        do: refuse(not_in_your_guild)
      - when: own.members[self] < guild_kick_rank or own.members[self] <= own.members[other]
        do: refuse(guild_rank_too_low)
      - do:
          - own.members.remove(other)
          - guild_card[other].guild = ""
          - send(before, guild_news, words="{name} has removed {other} from the guild.")

  guild_rank:
    help: Give a character a rank below your own. The leader can hand over with rank 4.
    args:
      who: character
      rank: {type: whole, min: 1, max: 4}
    let:
      own: guild[guild_card[self].guild]
      mine: own.members[self]
      # Its leader has been deleted, and nobody who is left outranks you.
      is_heir: >-
        guild_card[own.leader].guild != own.key and
        len([e for e in own.members if own.members[e] > mine and guild_card[e].guild == own.key]) == 0
    rules:
      - when: who not in own.members
        do: refuse(not_in_your_guild)
      - when: rank == 4 and who != own.leader and (mine == 4 or is_heir)
        do:
          - own.members[own.leader] = 3
          - own.members[who] = 4
          - own.leader = who
          - send(guild, guild_news, words="{who} now leads the guild.")
      - when: mine <= rank or mine <= own.members[who]
        do: refuse(guild_rank_too_low)
      - do:
          - own.members[who] = rank
          - send(guild, guild_news, words="{name} has given {who} rank {rank}.")

  guild_notice:
    help: Set the notice that your guild's members see.
    args: {words: {type: text, max: 300}}
    chat: true
    let:
      own: guild[guild_card[self].guild]
    rules:
      - when: own.members[self] < guild_invite_rank
        do: refuse(guild_rank_too_low)
      - do: own.notice = words; send(guild, guild_news, words=words)

  guild_say:
    help: Speak to your guild.
    args: {words: {type: text, min: 1}}
    do: chat(guild, words)

  guild_deposit:
    help: Put items in your guild's vault.
    args:
      what: own_item
      count: {type: whole, min: 1, default: 1}
    let:
      own: guild[guild_card[self].guild]
    rules:
      - when: not exists(own)
        do: refuse(no_guild)
      - when: not guild_vault_is_open
        do: refuse(guild_vault_closed)
      - do: exchange(move(what, count, to=own.vault)); send(guild, guild_vault, by=name)

  guild_withdraw:
    help: Take items from your guild's vault. `single` is the id of one particular item.
    args:
      what: item
      count: {type: whole, min: 1, default: 1}
      single: {type: whole, default: 0}
    let:
      own: guild[guild_card[self].guild]
    rules:
      - when: not exists(own)
        do: refuse(no_guild)
      - when: not guild_vault_is_open
        do: refuse(guild_vault_closed)
      - when: own.members[self] < guild_withdraw_rank
        do: refuse(guild_rank_too_low)
      - do:
          - exchange(move(what, count, giver=own.vault, id=single))
          - send(guild, guild_vault, by=name)

  guild:
    help: Show your guild, or the guilds that have invited you.
    rate: 2
    let:
      card: guild_card[self]
      own: guild[card.guild]
      places: "{each: zone_of(each) for each in own.members if online(each)}"
      is_leaderless: exists(own) and guild_card[own.leader].guild != own.key
    rules:
      - when: not exists(own)
        do: send(self, no_guild, invitations=[guild[each].title for each in card.invitations if self in guild[each].invited])
      - do:
          - >-
            send(self, guild, title=own.title, notice=own.notice, ranks=own.members, zones=places,
            invite_rank=guild_invite_rank, kick_rank=guild_kick_rank,
            withdraw_rank=guild_withdraw_rank, is_leaderless=is_leaderless)
          - send(self, guild_vault_contents, vault=own.vault)
