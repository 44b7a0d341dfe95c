"""The game's rules: combat, items, parties, and the lives of entities.

combat          damage, healing and health regeneration
contributions   who has helped to kill a mob, and who of them earns it
cooldowns       checking and starting the cooldowns of abilities
effect_ticks    damage and healing over time, and the expiry of effects
effects         applying and removing buffs and debuffs
factions        who is a friend, an ally or an enemy
immunities      what a body is immune to
inventory       holding, moving and equipping items
item_binding    soulbound items
item_exchange   atomic item transactions
item_instances  non-stackable items, which have their own ids and properties
kill_credit     who gets the credit for a kill
lifecycle       creating, killing, resetting and destroying entities
lockouts        keeping a player out of an instanced zone, in real time
loot            loot and rewards, and their overflow from a full inventory
parties         parties and invitations
piles           items on the ground
population      counting the living entities of a kind
shields         effects that absorb damage
spellbook       which abilities a body has, by level or because it was taught
stats           stats, their modifiers, and armour
threat          threat lists (aggro) and target selection
trades          the offers in a trade between two players

These functions apply changes; `ai` decides when to make them, and computes an ability's damage in
`ai.combat`. This package may import the rest of `world`.
"""
