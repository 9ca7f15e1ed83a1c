// Choose the screen, keep the header current, and hand on the keys.

import * as ask from "./ask.js";
import { counted, fill, h, keyOf, select } from "./dom.js";
import * as progress from "./progress.js";
import * as search from "./search.js";
import { Refusal, changes, complain, refresh, state, undoLast, write } from "./session.js";
import * as text from "./text.js";

const SCREENS = { ask, text, search, progress };
const BUSY = { learning: "learning…", splitting: "splitting the texts again…" };
const MILLISECONDS_BETWEEN_LOOKS = 1500;
const FEWEST_CHECKS_SHOWN = 10;
const main = document.querySelector("main"), who = document.getElementById("who");
let screen = null, visits = 0;

async function route() {
  const [, name, argument] = location.hash.match(/^#(ask|text|search|progress)(?:\/(.*))?$/) ?? [, "ask"];
  const visit = ++visits;
  screen = null;
  const view = await SCREENS[name].open(argument);
  if (visit !== visits) return;
  screen = SCREENS[name];
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.hash === `#${name}` ? "page" : "false");
  }
  fill(main, view).focus({ preventScroll: true });
  scrollTo(0, 0);
  screen.opened?.();
}

function drawHeader() {
  const problem = document.getElementById("problem"), { measured } = state;
  problem.hidden = !state.problem;
  if (state.problem && problem.textContent !== `⚠ ${state.problem}`) problem.textContent = `⚠ ${state.problem}`;
  if (!state.tags) return;
  document.title = `${state.name} · tagbridge`;
  document.getElementById("name").textContent = state.name;
  fill(document.getElementById("status"),
    state.busy && !state.problem && h("i", {}, `${BUSY[state.busy]} · `), counted(state.answers, "answer"),
    measured?.count >= FEWEST_CHECKS_SHOWN && ` · ${measured.low.toFixed(0)}–${measured.high.toFixed(0)}% right`);
}

function drawSources() {
  const show = (name) => write("show_source", { name }).then(() => location.reload());
  fill(document.getElementById("source"), state.sources?.length > 1 &&
    select("Translations:", state.sources.map((name) => [name, name]), state.sources[state.source], show));
}

function pressed(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog")) return;
  if (event.target.matches("input:not([type=checkbox]), select")) {
    if (event.key !== "Escape" && !(event.key === "Enter" && event.target === who)) return;
    event.preventDefault();
    return main.focus({ preventScroll: true });
  }
  const key = keyOf(event), name = Object.keys(SCREENS)[Number(key) - 1];
  if (name) location.hash = `#${name}`;
  else if (key === "z") event.repeat || undoLast();
  else if (!screen?.pressed(event)) return;
  event.preventDefault();
}

async function watch() {
  if (!document.hidden) await refresh();
  setTimeout(watch, MILLISECONDS_BETWEEN_LOOKS);
}

addEventListener("unhandledrejection", (event) => {
  complain(event.reason);
  if (event.reason instanceof Refusal) event.preventDefault();
});
addEventListener("keydown", pressed);
addEventListener("hashchange", route);
changes.addEventListener("outdated", () => screen?.outdated());
changes.addEventListener("state", ({ detail: before }) => {
  drawHeader();
  if (before.corpus !== state.corpus) drawSources();
  screen?.changed(before);
});
await refresh();
who.value = state.who ?? "";
setTimeout(watch, MILLISECONDS_BETWEEN_LOOKS);
await route();
