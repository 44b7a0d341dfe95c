"""Dialogues: opening one, showing its pages and choosing replies.

A conversation is stored on the player, so a mob can hold any number without being interrupted.
"""

from ai.actions.social.interaction import end_conversation
from ai.core.program import OPENING_PAGE
from ai.core.scratch import TraceType, begin_think, trace
from ai.core.zone import AiZone
from ai.expressions.interpreter import evaluate
from ai.players.world_commands import check_rule_condition, run_rule_now
from ai.queries.reach import is_in_talk_range
from world.agents.task_queue import ENTRY
from world.catalog.tables import find_by_name
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.entities.handles import row_of
from world.events.outbox import PrivateChange, mark_changed
from world.jit import compiled, kernel


@kernel
def open_dialogue(zone: AiZone, row: int, speaker: int, name: int) -> None:
    dialogue = find_by_name(zone.program.dialogues, name)
    if dialogue != NONE and row_of(zone, speaker) != NONE and zone.entities[row].handle:
        conversation = zone.conversations[0, row]
        conversation.speaker, conversation.player = speaker, zone.entities[row].handle
        _go_to_page(zone, row, _find_opening_page(zone, row, dialogue))


@kernel
def choose_reply(zone: AiZone, row: int, turn: int, position: int) -> int:
    """Pick one of the replies shown at that turn. Return DONE, or the reason for refusing."""
    if not is_conversation_valid(zone, row):
        return Outcome.NO_CONVERSATION
    conversation = zone.conversations[0, row]
    if turn != conversation.turn:
        return Outcome.CHANGED
    if not 0 <= position < conversation.shown_count:
        return Outcome.NO_CHOICE
    if zone.entities[row].stunned:
        return Outcome.STUNNED
    page, speaker = zone.program.pages[conversation.page], _begin_speaker_think(zone, row)
    reply = zone.program.replies[page.first_reply + zone.replies[position, row].reply]
    if not check_rule_condition(zone, speaker, reply.rule):
        return Outcome.NO_CHOICE
    outcome, following = run_rule_now(zone, speaker, reply.rule, ENTRY, NONE), reply.following
    if outcome != Outcome.DONE:
        if reply.otherwise == NONE and not zone.scratch.context.acted:
            return outcome
        if reply.otherwise == NONE:  # show the page again, without repeating its actions
            _show_page(zone, row, conversation.page)
            return Outcome.DONE
        following = reply.otherwise
    if following == OPENING_PAGE and is_conversation_valid(zone, row):
        following = _find_opening_page(zone, row, page.dialogue)
    _go_to_page(zone, row, following)
    return Outcome.DONE


@kernel
def refresh_page(zone: AiZone, row: int) -> int:
    """Work out the page's text and replies again, without repeating its actions.

    The turn stays if the replies do, so that a choice that is on its way is not refused.
    """
    if not is_conversation_valid(zone, row):
        return Outcome.NO_CONVERSATION
    conversation, speaker = zone.conversations[0, row], _begin_speaker_think(zone, row)
    if _fill_page(zone, row, speaker):
        conversation.turn += 1
    return Outcome.DONE


@compiled
def is_conversation_valid(zone: AiZone, row: int) -> bool:
    """Return whether the player is in a conversation, with both sides alive and in talk range."""
    if not len(zone.conversations):
        return False
    conversation = zone.conversations[0, row]
    is_alive = row_of(zone, conversation.player) == row
    return is_alive and is_in_talk_range(zone, row, row_of(zone, conversation.speaker))


@compiled
def _begin_speaker_think(zone: AiZone, row: int) -> int:
    """Begin a think for the speaker, with the player as `source`. Return the speaker's row."""
    speaker = row_of(zone, zone.conversations[0, row].speaker)
    begin_think(zone.scratch, speaker)
    zone.scratch.context.source = zone.entities[row].handle
    trace(zone.scratch, speaker, TraceType.THINK, zone.brain_states[speaker].state, 0.0)
    return speaker


@compiled
def _find_opening_page(zone: AiZone, row: int, index: int) -> int:
    speaker, dialogue = _begin_speaker_think(zone, row), zone.program.dialogues[index]
    for page in range(dialogue.first_page, dialogue.first_page + dialogue.page_count):
        if check_rule_condition(zone, speaker, zone.program.pages[page].rule):
            return page
    return NONE


@kernel
def _go_to_page(zone: AiZone, row: int, index: int) -> None:
    if index < 0 or not is_conversation_valid(zone, row):
        end_conversation(zone, row)
        return
    speaker = row_of(zone, zone.conversations[0, row].speaker)
    run_rule_now(zone, speaker, zone.program.pages[index].rule, ENTRY, NONE)
    _show_page(zone, row, index)


@kernel
def _show_page(zone: AiZone, row: int, index: int) -> None:
    if not is_conversation_valid(zone, row):
        end_conversation(zone, row)
        return
    conversation = zone.conversations[0, row]
    conversation.page = index
    conversation.turn += 1
    _fill_page(zone, row, row_of(zone, conversation.speaker))


@kernel
def _fill_page(zone: AiZone, row: int, speaker: int) -> bool:
    """Work out the text and replies of the current page. Return whether the replies changed."""
    conversation, count, has_changed = zone.conversations[0, row], 0, False
    page, zone.scratch.context.tracing = zone.program.pages[conversation.page], False
    conversation.text = int(evaluate(zone, speaker, page.text))
    for place in range(page.reply_count):
        reply = zone.program.replies[page.first_reply + place]
        if check_rule_condition(zone, speaker, reply.rule):
            shown, text = zone.replies[count, row], int(evaluate(zone, speaker, reply.text))
            has_changed = has_changed or shown.reply != place or shown.text != text
            shown.reply, shown.text = place, text
            count += 1
    has_changed = has_changed or count != conversation.shown_count
    conversation.shown_count = count
    mark_changed(zone, row, PrivateChange.TALK)
    return has_changed
