// The measured accuracy over time, and the history of answers.

import { button, counted, fill, h, number } from "./dom.js";
import { chooseTags } from "./palette.js";
import { call, nameOf, namesOf, notify, own, state, write } from "./session.js";

const PAGE = 30, CONTEXT_WORDS = 4;
const KINDS = { word: "words in general", context: "words in a sentence", unsure: "not sure", split: "splits and joins" };

const summary = h("section.card"), list = h("div");
const filter = h("input.own", { type: "search", dir: "auto", placeholder: "Only this word", "aria-label": "Only this word", oninput: () => drawHistory() });
const view = h("div.progress", {}, summary,
  h("section.card", {}, h("div.row", {}, h("h2", {}, "History"), h("span.spacer"), filter), list));
const unfolded = new Set();
let count = PAGE;

export async function open() {
  await Promise.all([drawSummary(), drawHistory()]);
  return view;
}

export const pressed = () => false;
export const outdated = open;
export const changed = (before) => before.version !== state.version && open();

const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

async function drawSummary() {
  const { points, kinds } = await call("progress"), last = points.at(-1);
  fill(summary,
    h("div.figures", {},
      h("h2", {}, "How often the tagger agrees with you"),
      last ? [
        h("p.accuracy", {}, `${last.accuracy.toFixed(0)}%`),
        h("p", {}, `Between ${last.low.toFixed(0)}% and ${last.high.toFixed(0)}%, with 95% confidence, from the last ${counted(last.count, "spot check")}.`),
      ] : h("p", {}, "Not measured yet. Answer some questions under Ask."),
      h("p.hint", {}, "A spot check is a word drawn at random, and asked with no proposal. The tagger's guess is scored before it learns your answer."),
      h("dl.help", {}, Object.entries(KINDS).map(([kind, name]) => [h("dt", {}, number(kinds[kind])), h("dd", {}, name)]))),
    points.length > 1 && chart(points));
}

function chart(points) {
  const width = Math.min(640, innerWidth - 64), height = 280, left = 42, right = width - 16, top = 12, bottom = height - 44;
  const [start, end] = [points[0], points.at(-1)];
  const x = (point) => left + (right - left) * (point.answers - start.answers) / (end.answers - start.answers);
  const y = (percent) => bottom - (bottom - top) * percent / 100;
  const line = (some, key) => some.map((point) => `${x(point)},${y(point[key])}`).join(" ");
  const text = (content, at, down, anchor) => h("svg:text", { x: at, y: down, "text-anchor": anchor }, content);
  const description = `Accuracy went from ${start.accuracy.toFixed(0)}% to ${end.accuracy.toFixed(0)}%. The band is its interval.`;
  return h("svg:svg.chart", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description },
    [0, 25, 50, 75, 100].map((percent) => [
      h("svg:line", { x1: left, x2: right, y1: y(percent), y2: y(percent) }), text(`${percent}%`, left - 6, y(percent) + 4, "end")]),
    h("svg:polygon", { points: `${line(points, "high")} ${line([...points].reverse(), "low")}` }),
    h("svg:polyline", { points: line(points, "accuracy") }),
    h("svg:circle", { cx: x(end), cy: y(end.accuracy), r: 5 }),
    [[start, left, "start"], [end, right, "end"]].map(([point, at, anchor]) => [
      text(counted(point.answers, "answer"), at, bottom + 18, anchor), text(when(point.time), at, bottom + 35, anchor)]));
}

async function undo(ids, undone) {
  await write("undo", { ids, undone });
  notify(h("b", {}, undone ? "↶ Undone " : "✓ Restored "), [counted(ids.length, "answer")]);
}

async function change({ id, word, kind }) {
  const tags = await chooseTags(`Change the answer for “${word}” to`, kind === "word", true);
  if (!tags) return;
  await write("change", { id, tags });
  notify(h("b", {}, "✓ Changed "), [own(word), ": ", h("bdi", {}, namesOf(tags))]);
}

function subject({ word, words, index }) {
  if (!words) return own(h("b", {}, word));
  const start = Math.max(0, index - CONTEXT_WORDS), stop = index + 1 + CONTEXT_WORDS;
  return own(start > 0 && "… ", words.slice(start, index).join(" "), " ", h("mark", {}, word), " ",
    words.slice(index + 1, stop).join(" "), stop < words.length && " …");
}

const signed = ({ who, time }) => h("small", {}, h("bdi", {}, who), ` · ${when(time)}`);
const undoing = (ids, undone) => button(undone ? "Restore" : "Undo", () => undo(ids, !undone), "", "quiet");

function row(entry) {
  const { id, kind, tags, parts, predicted, undone } = entry;
  const said = kind !== "split" ? h("bdi", {}, namesOf(tags)) : parts.length > 1 ? own(parts.join(" + ")) : "one word";
  return h(`li.${undone ? "undone" : ""}`, {},
    h("span.subject", { dir: state.direction }, subject(entry)),
    h("span.said", {}, said, predicted && tags.length > 0 &&
      h("small", {}, tags.includes(predicted) ? "spot check: tagger right" : `spot check: tagger said ${nameOf(predicted)}`)),
    signed(entry),
    h("span.actions", {}, kind !== "split" && !undone && button("Change", () => change(entry), "", "quiet"), undoing([id], undone)));
}

function batch({ ids, undone, entries }) {
  if (ids.length === 1) return row(entries[0]);
  const isOpen = unfolded.has(ids[0]);
  const toggle = () => { unfolded.delete(ids[0]) || unfolded.add(ids[0]); drawHistory(); };
  return [
    h(`li.${undone ? "undone" : ""}`, {},
      h("span.subject", { dir: state.direction }, own(entries.slice(0, 9).map((each) => each.word).join(" "), ids.length > 9 && " …")),
      h("span.said", {}, `${number(ids.length)} answers at once`), signed(entries[0]),
      h("span.actions", {}, button(isOpen ? "Hide" : "Show", toggle, "", "quiet"), undoing(ids, undone))),
    isOpen && h("li.inner", {}, h("ol.history", {}, entries.map(row)),
      ids.length > entries.length && h("p.hint", {}, "For the others, type their word above."))];
}

async function drawHistory() {
  const word = filter.value, { batches, more } = await call("history", { word, count });
  if (word !== filter.value) return;
  const controls = () => [...list.querySelectorAll("button")], focused = controls().indexOf(document.activeElement);
  fill(list, batches.length ? h("ol.history", {}, batches.map(batch)) : h("p.hint", {}, "No answers yet."),
    more && button("Show earlier answers", () => { count += PAGE; drawHistory(); }));
  controls()[focused]?.focus({ preventScroll: true });
}
