# A bank: a container for each character, apart from its bag.
params:
  bank_is_open: true                  # a condition, such as inside(counting_house)

refusals:
  bank_closed: You are not at a bank.

player:
  vars:
    bank: {type: container, limit: 100, seen_by: owner}

commands:
  bank_deposit:
    help: Put items in your bank.
    args:
      what: own_item
      count: {type: whole, min: 1, default: 1}
    rules:
      - when: not bank_is_open
        do: refuse(bank_closed)
      - do: exchange(move(what, count, to=bank))

  bank_withdraw:
    help: Take items from your bank. `single` is the id of one particular item.
    args:
      what: item
      count: {type: whole, min: 1, default: 1}
      single: {type: whole, default: 0}
    rules:
      - when: not bank_is_open
        do: refuse(bank_closed)
      - do: exchange(move(what, count, giver=bank, id=single))
