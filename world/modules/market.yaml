# A market, where players sell to each other at fixed prices, even while they are offline.
params:
  market_currency: coin
  market_tax: 0.05                    # the share of each price that is destroyed
  market_limit: 20                    # listings for one seller
  market_is_open: true                # a condition, such as inside(market_square)

refusals:
  market_closed: You are not at the market.
  too_many_listings: You have as many listings as the market allows.
  no_listing: That is no longer for sale.
  own_listing: That is your own listing.

records:
  listing:                            # its key starts with its seller, and so is deleted with it
    fields:
      seller: {type: character}
      item: {type: item}
      count: 0
      price: 0
      price_each: 0
      listed_at: 0
      goods: {type: container, limit: 8}
  market_stall:
    key: character
    fields:
      listings: 0
      takings: {type: container, limit: 8}

rankings:
  cheapest_listings: {of: listing, by: price_each, order: lowest, per: item}
  newest_listings: {of: listing, by: listed_at}
  own_listings: {of: listing, by: listed_at, per: seller}

commands:
  market_sell:
    help: Offer items for sale, at one price for them all.
    args:
      what: own_item
      price: {type: whole, min: 1}
      count: {type: whole, min: 1, default: 1}
    let:
      stall: market_stall[self]
      new: listing[key_of(self, new_key())]
    rules:
      - when: not market_is_open
        do: refuse(market_closed)
      - when: stall.listings >= market_limit
        do: refuse(too_many_listings)
      - do:
          - exchange(move(what, count, to=new.goods))
          - new.seller = self; new.item = what; new.count = count; new.listed_at = now
          - new.price = price; new.price_each = price / count
          - stall.listings += 1

  market_buy:
    help: Buy a listing. The seller collects the price later.
    args: {key: text}
    let:
      chosen: listing[key]
      seller: chosen.seller
      stall: market_stall[seller]
      price: chosen.price
      tax: floor(price * market_tax)
      sold: chosen.item
    rules:
      - when: not market_is_open
        do: refuse(market_closed)
      - when: len(chosen.goods) == 0       # it is sold, or the game no longer has that item
        do: refuse(no_listing)
      - when: seller == self
        do: refuse(own_listing)
      - do:
          - >-
            exchange(move(market_currency, price - tax, to=stall.takings),
            destroy(market_currency, tax), move(everything, giver=chosen.goods))
          - delete(chosen)
          - stall.listings -= 1
          - send(seller, market_sold, what=sold, price=price)

  market_cancel:
    help: Take one of your listings back.
    args: {key: text}
    let:
      chosen: listing[key]
    rules:
      - when: not market_is_open
        do: refuse(market_closed)
      - when: chosen.seller != self
        do: refuse(no_listing)
      - do:
          - exchange(move(everything, giver=chosen.goods))
          - delete(chosen)
          - market_stall[self].listings -= 1

  market_collect:
    help: Collect what your sales have earned.
    let:
      stall: market_stall[self]
    rules:
      - when: not market_is_open
        do: refuse(market_closed)
      - when: len(stall.takings) == 0
        do: refuse(no_item)
      - do: exchange(move(everything, giver=stall.takings))

  market:
    help: List ten of the newest listings.
    args:
      skip: {type: whole, max: 10000, default: 0}
    rate: 2
    do: send(self, market, listings=newest_listings(skip=skip), skip=skip, currency=market_currency)

  market_search:
    help: List ten listings of an item, the cheapest first.
    args:
      what: item
      skip: {type: whole, max: 10000, default: 0}
    rate: 2
    do: send(self, market, listings=cheapest_listings(what, skip=skip), skip=skip, currency=market_currency)

  market_stall:
    help: List ten of your own listings, and what you have earned.
    args:
      skip: {type: whole, max: 10000, default: 0}
    rate: 2
    do: >-
      send(self, market_stall, listings=own_listings(self, skip=skip), skip=skip,
      takings=market_stall[self].takings, currency=market_currency, tax=market_tax)
