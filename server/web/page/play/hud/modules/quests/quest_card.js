// A quest's text, steps and rewards, as the log and the giver's window show them.

import { el } from "../../../../common/dom.js";
import { questTitle } from "../../../logic/formatting.js";
import { turnInHint } from "../../../logic/modules/news.js";
import { stacksOf } from "../../items.js";
import { goodsList } from "../parts/goods.js";

export function questCard(welcome, quest, isTaken, ...controls) {
  const rewards = stacksOf(Object.entries(quest.rewards));
  const title = questTitle(quest);
  return el(
    "article.card.quest",
    { "aria-label": title },
    el("h4", title),
    quest.text && el("p", quest.text),
    el(
      "div.steps",
      quest.steps.map((step) => stepLine(step, isTaken)),
      quest.is_ready && readyLine(welcome, quest),
    ),
    el(
      "div.line",
      rewards.length > 0 && [el("span.dim", "Reward"), goodsList(welcome, rewards)],
      el("div.end", controls),
    ),
  );
}

export function stepLine({ text, done, needed, is_open: isOpen }, isTaken = true) {
  const state = !isTaken ? "open" : done >= needed ? "done" : isOpen || done ? "open" : "later";
  const count = isTaken ? `${done} / ${needed}` : `× ${needed}`;
  return el(`span.step.${state}`, el("span", text), needed > 1 && el("b", ` ${count}`));
}

export function readyLine(welcome, quest) {
  return el("span.step.ready", el("span", turnInHint(welcome, quest)));
}
