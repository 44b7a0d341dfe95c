"""A world that takes every shipped module."""

WORLD = """
modules: [bank, friends, guilds, mail, leaderboards, market]
slots: [hand]
items:
  coin: {}
  gem: {}
  medal: {bound: true}
  sabre: {slot: hand, properties: {edge: 5}}
player:
  vars: {title: Novice, rank: 1, price: 0, board: {type: list}}  # like modules' arguments
  items: {coin: 100, gem: 5, sabre: 1, medal: 1}
commands:
  score: {args: {points: number}, do: 'add_score("score", points)', rate: 50, burst: 100}
  travel: {do: send_to_zone(cave)}
zones:
  yard: {map: {size: [30, 30]}}
  cave: {map: {size: [30, 30]}}
"""
