"""Compiles actions.

statements       sequences of actions and assignments
special_actions  `exchange`, `send`, `note` and `teach`
data_actions     changes to collections and records, and exchanges that have containers
requests         publishing, starting a transaction, and the actions of quests and shops
transactions     a transaction's `let`, and each of its rules' commit step
"""
