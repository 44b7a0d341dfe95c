"""Code generation: appends instructions and table rows to a `Listing`.

    brains           one whole brain, with its states
    rules            rules and inferences
    rule_identity    the keys that a rule had before things were renamed
    statements       sequences of actions and assignments
    special_actions  `exchange`, `send`, `note` and `teach`
    commands         a world's player commands
    migrations       a world's migrations of saved characters
    dialogues        dialogue pages and replies
    formulas         a kind's expressions outside its brain, such as ability damage
    reasoning        moods, minimax searches and neural networks
    goap             beliefs, operators and goals
    expressions      `ExpressionCompiler`: operators and brain parameters
    literals         numbers, texts and names
    references       variables, facts, terms and script calls
    scans            queries over a group, such as `any` and `nearest`
    fuzzy            fuzzy conditions
    arguments        the arguments of a call
    emitter          single instructions

Name resolution is in `symbols`. Within the compiler, this package may import `listing`, `symbols`
and `parser`.
"""
