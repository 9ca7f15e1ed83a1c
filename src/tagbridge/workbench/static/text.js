// Read a text with its tags and translations, and correct it.

import { button, counted, fill, h, isOnControl, kbd, keyOf, select } from "./dom.js";
import { chooseTags, label, legend, palette, tagOfKey } from "./palette.js";
import { call, nameOf, namesOf, own, save, state } from "./session.js";
import { splitOrJoin } from "./splitting.js";

const KEYS = [["word", "←", "→"], ["sentence", "↑", "↓"], ["next doubt", "?"], ["accept the sentence", "Enter"]];

const bar = h("div.row.bar"), body = h("div.sentences"), tools = h("aside.card", { "aria-label": "The chosen word" });
const view = h("div.text", {}, bar, body, tools);
let page, parts, current = null, loads = 0, queue = Promise.resolve();

const words = () => page.sentences.flatMap((sentence) => sentence.words);
const sentenceOf = (position) => page.sentences.find((each) => each.words.some((word) => word.position === position));
const chosenWord = () => words().find((word) => word.position === current);
const elementOf = (position) => body.querySelector(`[data-position="${position}"]`);
const go = (position) => { location.hash = `#text/${position}`; };

export async function open(place) {
  ({ parts } = await call("parts"));
  current = place ? Number(place) : current ?? (parts.find((part) => part.own) ?? parts[0]).position;
  await load();
  return view;
}

export const opened = () => focus(current, "center");
export const outdated = () => load();

export async function changed(before) {
  if (!page || before.version === state.version) return;
  if (before.corpus !== state.corpus) {
    // Positions have moved, so the place is found again by its text and its line.
    const { name } = parts.find((part) => part.first === page.part), { reference, words: old } = sentenceOf(current);
    const offset = current - parts.find((part) => part.first === page.part).position, index = current - old[0].position;
    ({ parts } = await call("parts"));
    current = (parts.find((part) => part.name === name) ?? parts[0]).position + offset;
    await load();
    const found = page.sentences.filter((each) => each.reference === reference);
    if (found.length === 1) focus((found[0].words[index] ?? found[0].words[0]).position);
  } else {
    await load(true);
  }
}

// The tagger's new guesses never alter the sentence that is being read, lest they be accepted unseen.
async function load(isUpdate) {
  const turn = ++loads, loaded = await call("page", { position: current });
  if (turn !== loads) return;
  const isSame = page?.corpus === loaded.corpus, hadFocus = body.contains(document.activeElement);
  const reading = isUpdate && isSame ? sentenceOf(current).words : [];
  page = loaded;
  for (const seen of reading) {
    const word = words().find((each) => each.position === seen.position);
    if (word?.giver === "model" && seen.giver === "model") Object.assign(word, seen);
  }
  if (!chosenWord()) current = words()[0].position;
  if (!isUpdate) drawBar();
  fill(body, page.sentences.map(sentence), h("div.row", {}, h("span.spacer"), turning()));
  mark();
  if (hadFocus) elementOf(current).focus({ preventScroll: true });
  await describe();
}

export function pressed(event) {
  const key = keyOf(event), tag = tagOfKey(event), all = words();
  const forward = state.direction === "rtl" ? "ArrowLeft" : "ArrowRight";
  const row = page.sentences.indexOf(sentenceOf(current));
  if (key === "ArrowLeft" || key === "ArrowRight") focus(current + (key === forward ? 1 : -1));
  else if (key === "ArrowDown" || key === "ArrowUp") focus(page.sentences[row + (key === "ArrowDown" ? 1 : -1)]?.words[0].position);
  else if (key === "?" || key === "/") focus((all.find((word) => word.doubtful && word.position > current) ?? all.find((word) => word.doubtful))?.position);
  else if (event.repeat) return false;
  else if (tag) correct(tag);
  else if (key === "Enter" && (!isOnControl(event) || event.target.matches(".word"))) accept(page.sentences[row]);
  else if (key === "-") split();
  else if (key === "+" || key === "=") everywhere();
  else if (key === "PageDown" && page.next !== null) go(page.next);
  else if (key === "PageUp" && page.previous !== null) go(page.previous);
  else return false;
  return true;
}

function focus(position, block = "nearest") {
  if (!elementOf(position)) return;
  current = position;
  mark();
  elementOf(position).focus({ preventScroll: true });
  elementOf(position).scrollIntoView({ block });
  describe();
}

function mark() {
  for (const each of body.querySelectorAll(".word")) {
    const isCurrent = Number(each.dataset.position) === current;
    each.tabIndex = isCurrent ? 0 : -1;
    each.setAttribute("aria-current", String(isCurrent));
  }
  for (const each of body.querySelectorAll("[data-linked]")) {
    each.classList.toggle("linked", each.dataset.linked.split(",").includes(String(current)));
  }
}

async function describe() {
  const word = chosenWord(), about = await call("word", { corpus: page.corpus, position: current });
  if (word.position !== current) return;
  fill(tools,
    h("h2", {}, own(word.word)),
    h("p.about", {}, about.glosses.length > 0 && [h("bdi.glosses", {}, about.glosses.join(", ")), " · "],
      h("a", { href: `#search/${encodeURIComponent(word.word.toLowerCase().replaceAll(" ", "_"))}` }, counted(about.count, "use"))),
    palette(correct, { proposed: [word.tag], brief: true }),
    h("div.row", {}, button("Everywhere…", everywhere, "+"), button("Split or join", split, "-")),
    h("p.hint.keys", {}, KEYS.map(([meaning, ...keys]) => h("span", {}, keys.map(kbd), meaning))));
}

// Keys may come faster than the server replies, and are stored in the order in which they came.
function inTurn(store) {
  const stored = queue.then(store);
  queue = stored.catch(() => {});
  return stored;
}

function correct(tag) {
  const { position, word } = chosenWord(), { corpus } = page;
  elementOf(position).focus({ preventScroll: true });
  return inTurn(async () => {
    await save("correct", { corpus, tags: [[position, tag]] }, () => [own(word), ": ", h("bdi", {}, nameOf(tag))]);
    Object.assign(words().find((each) => each.position === position) ?? {}, { tag, giver: "person" });
  });
}

function accept({ words: shown, reference }) {
  const { corpus } = page, isChecked = (seen) => words().find((word) => word.position === seen.position)?.giver === "person";
  focus(shown.at(-1).position + 1, "center");
  return inTurn(() => {
    const tags = shown.filter((seen) => !isChecked(seen)).map((seen) => [seen.position, seen.tag]);
    return tags.length > 0 && save("correct", { corpus, tags }, () => ["all of ", h("bdi", {}, reference)]);
  });
}

async function everywhere() {
  const { word } = chosenWord(), tags = await chooseTags(`What is “${word}” in general?`, true);
  if (tags) await save("everywhere", { word, tags }, () => [own(word), " in general: ", h("bdi", {}, namesOf(tags))]);
}

async function split() {
  await splitOrJoin(await call("word", { corpus: page.corpus, position: current }));
}

function turning() {
  return [
    page.previous !== null && button("‹ Back", () => go(page.previous)),
    page.next !== null && button("Next ›", () => go(page.next))];
}

function drawBar() {
  const title = ({ name, title, checked }) =>
    [name, title && `\u2068${title}\u2069`, checked > 0 && `${Math.max(1, Math.floor(100 * checked))}% checked`].filter(Boolean).join(" · ");
  const listed = [...parts.filter((part) => part.own), ...parts.filter((part) => !part.own)];
  const shown = parts.find((part) => part.first === page.part);
  fill(bar,
    select("Text", listed.map((part) => [part.position, title(part)]), shown?.position, go),
    page.chapters.length > 1 && select("Chapter", page.chapters.map(([name, at]) => [at, String(name)]),
      page.chapters.find(([, , isShown]) => isShown)?.[1], go),
    legend(), h("span.spacer"), turning());
}

function sentence(shown) {
  const isChecked = shown.words.every((word) => word.giver === "person");
  return h("article", {},
    h("div.heading", {}, h("bdi", {}, shown.reference),
      isChecked ? h("span.label.person", {}, "✓ Checked")
        : h("button", { type: "button", tabindex: -1, onclick: () => accept(shown) }, "Accept")),
    h("p.words", { dir: state.direction, lang: "" }, chunks(shown.words).map((chunk) => h("span.chunk", {}, chunk.map(wordButton)))),
    shown.translation.length > 0 && h("p.translation", { dir: "auto", lang: "" },
      shown.translation.map(([text, linked]) => (linked.length ? h("span", { "data-linked": linked }, text) : text))));
}

// Punctuation stays on the line of its word.
function chunks(shown) {
  const found = [[]];
  for (const word of shown) {
    found.at(-1).push(word);
    if (word.spaced) found.push([]);
  }
  return found.filter((chunk) => chunk.length);
}

function wordButton({ position, word, tag, giver, doubtful }) {
  const isPlainMark = tag === "PUNCT" && !doubtful && !/[\p{L}\p{N}]/u.test(word);
  return h(`button.word.${doubtful ? "doubtful" : ""}`, { type: "button", "data-position": position, onclick: () => focus(position) },
    own(word), isPlainMark ? h("span.label", {}, "\u00a0") : label(tag, giver, doubtful));
}
