# Mail, with attachments, for characters who may be offline.
params:
  mail_limit: 100                     # letters in one mailbox
  mail_limit_per_sender: 10           # so that nobody can fill another's mailbox alone
  mailbox_is_open: true               # a condition for sending and taking, such as inside(post)

refusals:
  mailbox_full: That mailbox has no room for more of your letters.
  mailbox_closed: You are not at a mailbox.
  no_letter: You have no such letter.

records:
  letter:                             # its key starts with its recipient, and so is deleted with it
    fields:
      recipient: {type: character}
      sender: {type: character}
      words: ""
      sent_at: 0
      parcel: {type: container, limit: 8}
  mailbox:
    key: character
    fields:
      senders: {type: map, key: character, of: number, limit: 1000}     # their letters in it

rankings:
  inbox: {of: letter, by: sent_at, per: recipient}

player:
  rules:
    - event: joined
      when: has_account
      do: count_mail()

transactions:
  count_mail:
    when: len(mailbox[self].senders) > 0
    do: send(self, mail_waiting, letters=sum(mailbox[self].senders))

commands:
  mail_send:
    help: Send a letter.
    args:
      to: character
      words: {type: text, min: 1}
    chat: true
    let:
      box: mailbox[to]
      new: letter[key_of(to, new_key())]
    rules:
      - when: not mailbox_is_open
        do: refuse(mailbox_closed)
      - when: ignored_by(to)
        do: refuse(ignored)
      - when: box.senders[self] >= mail_limit_per_sender or sum(box.senders) >= mail_limit
        do: refuse(mailbox_full)
      - do:
          - new.recipient = to; new.sender = self; new.words = words; new.sent_at = now
          - box.senders[self] += 1
          - send(to, mail_arrived, sender=name)

  mail_item:
    help: Send a letter with items attached.
    args:
      to: character
      what: own_item
      count: {type: whole, min: 1, default: 1}
      words: {type: text, default: ""}
    chat: true
    let:
      box: mailbox[to]
      new: letter[key_of(to, new_key())]
    rules:
      - when: not mailbox_is_open
        do: refuse(mailbox_closed)
      - when: ignored_by(to)
        do: refuse(ignored)
      - when: box.senders[self] >= mail_limit_per_sender or sum(box.senders) >= mail_limit
        do: refuse(mailbox_full)
      - do:
          - exchange(move(what, count, to=new.parcel))
          - new.recipient = to; new.sender = self; new.words = words; new.sent_at = now
          - box.senders[self] += 1
          - send(to, mail_arrived, sender=name)

  mail_take:
    help: Take what is attached to a letter.
    args: {key: text}
    let:
      chosen: letter[key]
    rules:
      - when: not mailbox_is_open
        do: refuse(mailbox_closed)
      - when: chosen.recipient != self
        do: refuse(no_letter)
      - when: len(chosen.parcel) == 0
        do: refuse(no_item)
      - do: exchange(move(everything, giver=chosen.parcel))

  mail_delete:
    help: Throw away a letter that has nothing attached.
    args: {key: text}
    let:
      chosen: letter[key]
      box: mailbox[self]
      sender: chosen.sender
    rules:
      - when: chosen.recipient != self
        do: refuse(no_letter)
      - when: box.senders[sender] > 1
        do: delete(chosen); box.senders[sender] -= 1
      - do: delete(chosen); box.senders.remove(sender)

  mail:
    help: List ten of your letters, the newest first.
    args:
      skip: {type: whole, max: 10000, default: 0}
    rate: 2
    do: send(self, mail, letters=inbox(self, skip=skip), skip=skip, total=sum(mailbox[self].senders))
