// The inside of the preview's frame. The editor drives it through `window.preview`.

import { watchOverflow } from "../web/core/overflow.js";
import { StaffCard } from "../web/questions/staff-card.js";
import { mountWidget } from "../web/widgets/index.js";

const main = document.querySelector("main");
// What each element was built from. One that hasn't changed keeps its tries and open folds.
const sources = new WeakMap();
let editor;
let blockLines = {};

function show({ html, widgets, block_lines }) {
  main.classList.toggle("stale", html === null);
  if (html === null) return;
  blockLines = block_lines;
  const template = document.createElement("template");
  template.innerHTML = html;
  const old = new Map([...main.children].map((element) => [sources.get(element), element]));
  const elements = [...template.content.children].map((fresh) => {
    const widget = widgets.find(({ id }) => id === fresh.id);
    const source = JSON.stringify([fresh.tagName, fresh.id, fresh.innerHTML, widget]);
    const element = old.get(source) ?? fresh;
    old.delete(source);
    if (fresh.dataset.line) element.dataset.line = fresh.dataset.line;
    sources.set(element, source);
    return [element, element === fresh && widget];
  });
  for (const gone of old.values()) gone.remove();
  elements.forEach(([element, widget], at) => {
    if (main.children[at] !== element) main.insertBefore(element, main.children[at] ?? null);
    if (widget) mountWidget(element, widget);
  });
  drawCards();
}

function drawCards() {
  for (const area of main.querySelectorAll("[data-token]")) {
    if (area.querySelector(".for-control")) continue;
    const solution = area.querySelector(".solution-for-staff").innerHTML;
    new StaffCard(area, { solution, mark: (response) => editor.mark(area.dataset.token, response) });
  }
}

function reveal(line) {
  const block = [...main.querySelectorAll(":scope > [data-line]")]
    .filter((element) => Number(element.dataset.line) <= line)
    .reduce((best, element) => (Number(element.dataset.line) > Number(best?.dataset.line ?? 0) ? element : best), null);
  const box = block?.getBoundingClientRect();
  // scrollIntoView would move the admin's page too.
  if (box && (box.bottom < 40 || box.top > innerHeight * 0.7)) scrollBy(0, box.top - innerHeight / 6);
}

main.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link) return;
  event.preventDefault();
  if (link.getAttribute("href").startsWith("#")) reveal(blockLines[decodeURIComponent(link.hash.slice(1))]);
  else open(link.href, "_blank", "noopener");
});

main.addEventListener("click", async (event) => {
  const step = event.target.closest("button[data-step]")?.dataset.step;
  const area = event.target.closest("[data-token]");
  if (!step || !area) return;
  const template = document.createElement("template");
  try {
    template.innerHTML = (await editor.step(area.dataset.token, step)).html;
  } catch (error) {
    area.querySelector(".variants span").textContent = error.message;
    return;
  }
  // An edit, or a quicker click, may have replaced it meanwhile.
  if (!area.isConnected) return;
  const fresh = template.content.querySelector("[data-token]");
  const listFolds = (element) => [...element.querySelectorAll(".for-staff > details")];
  const name = (fold) => fold.querySelector("summary").textContent.split(":")[0];
  const opened = listFolds(area).filter((fold) => fold.open).map(name);
  for (const fold of listFolds(fresh)) fold.open = opened.includes(name(fold));
  area.replaceWith(fresh);
  drawCards();
  fresh.querySelector(`[data-step="${step}"]`).focus({ preventScroll: true });
});

main.addEventListener("dblclick", (event) => {
  const block = event.target.closest("[data-line]");
  if (block && !event.target.closest(".for-control, .sw-widget, .variants")) editor.select(Number(block.dataset.line));
});

watchOverflow(main);
window.preview = { show, reveal, connect: (callbacks) => (editor = callbacks) };
