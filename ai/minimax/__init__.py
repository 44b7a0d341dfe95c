"""Looking ahead.

tree      the search itself, for a fight or for a script's game
games     what it asks of either
fights    a fight as a game
seating   who is in it
moves     what a fighter can do in one round
rounds    how a round would go
blows     what an ability or an effect would do
posing    putting a supposed moment into the zone's tables, and the true one back
bout      the scratch for all that
"""
