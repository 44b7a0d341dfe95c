# The rule and commands that run shops. A world that has `shops` takes this by itself.
player:
  rules:
    - event: talked
      do: show_shops(speaker)

commands:
  buy_item:
    help: Buy from a shop.
    args:
      shop: shop
      what: item
      count: {type: whole, min: 1, max: 10000, default: 1}
    do: buy_item(shop, what, count)

  sell_item:
    help: Sell to a shop.
    args:
      shop: shop
      what: own_item
      count: {type: whole, min: 1, max: 10000, default: 1}
    do: sell_item(shop, what, count)

  shop_wares:
    help: Show a shopkeeper's wares as they are now.
    args: {keeper: entity}
    rate: 2
    do: show_shops(keeper)
