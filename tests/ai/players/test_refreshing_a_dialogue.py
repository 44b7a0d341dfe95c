"""`refresh_talk`, which brings a dialogue's page up to date."""

from tests.support.offline_zone import OfflineZone

WORLD = """
items: {coin: {}, pelt: {}}
player: {vars: {visits: 0}}
commands:
  earn: {do: exchange(create(coin))}
  skin: {do: exchange(create(pelt))}
mobs: {trader: {speed: 0, dialogue: shop}}
dialogues:
  shop:
    counter:
      do: source.visits += 1
      say: "Visit {source.visits}, with {source.held(coin)} coins"
      choices:
        - {say: Sell, when: source.has(pelt)}
        - {say: Bye}
zones: {field: {spawns: [{mob: trader, at: [6, 5]}]}}
"""


def test_a_page_is_worked_out_again_without_its_actions_and_new_replies_are_a_new_turn():
    ada = OfflineZone(WORLD).join("ada", 5, 5)
    assert ada.do("refresh_talk") == "no_conversation"
    ada.do("interact", target=ada.mob("trader").id)
    ada.table.run(0.2)
    turn = ada.private_state["dialogue"]["turn"]

    def refreshed():
        assert ada.do("refresh_talk") is None
        page = ada.private_state["dialogue"]
        return page["turn"] - turn, page["text"], page["choices"]

    ada.command("earn")
    assert refreshed() == (0, "Visit 1, with 1 coins", ["Bye"])
    ada.command("skin")
    assert refreshed() == (1, "Visit 1, with 1 coins", ["Sell", "Bye"])
    assert ada.do("choose", turn=turn, choice=0) == "changed"
