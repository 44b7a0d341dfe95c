"""Compiles what a world declares.

brains         one whole brain, with its states
rules          rules and inferences
rule_identity  the keys that a rule had before things were renamed
commands       a world's player commands and transactions
migrations     a world's migrations of saved characters
dialogues      dialogue pages and replies
formulas       a kind's expressions outside its brain, such as ability damage
declared_code  the conditions, prices and actions of channels, quests and shops
reasoning      moods, minimax searches and neural networks
goap           beliefs, operators and goals
"""
