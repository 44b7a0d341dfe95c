"""Quests and shops. Both run in Python, within the step, and only when a player uses one.

    vocabulary    the tables of their terms and actions
    quest_words   the terms and actions for quests
    shop_words    the actions for shops
    quest_log     one player's quests: taking, advancing and finishing them
    dealings      finding the mob that a player deals with

Each may import only those listed below it. The rules and commands that use these words are in
`world/modules/quests.yaml` and `world/modules/shops.yaml`.
"""
