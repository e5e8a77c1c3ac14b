// A formula, table or listing that is wider than the page scrolls, so a keyboard has to reach it.

import { el, findAll } from "./dom.js";

export function watchOverflow(root) {
  let frame = 0;
  const schedule = () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => markOverflow(root));
  };
  new ResizeObserver(schedule).observe(root);
  new MutationObserver(schedule).observe(root, { childList: true, subtree: true });
  document.fonts.addEventListener("loadingdone", schedule);
}

const isDisplay = (formula) => formula.matches("[display=block]");

// Only Chromium lets a <math> scroll by itself, so a wide one is put into a box that does.
function boxWideFormulas(root) {
  const wide = findAll(".lesson math:not(.wide-formula > *)", root).filter((formula) => {
    const room = formula.closest("p, li, dd, div, label, figcaption")?.clientWidth;
    const isCutOff = isDisplay(formula) && formula.scrollWidth > formula.clientWidth + 1;
    return room && (isCutOff || formula.getBoundingClientRect().width > room + 1);
  });
  for (const formula of wide) {
    const box = el(isDisplay(formula) ? "span.wide-formula.display" : "span.wide-formula");
    formula.replaceWith(box);
    box.append(formula);
  }
}

function markOverflow(root) {
  boxWideFormulas(root);
  // All the measuring comes before any change, or each formula would lay the page out again.
  const measured = findAll(".lesson :is(.wide-formula, table, pre)", root).map((element) => [
    element,
    element.scrollWidth > element.clientWidth + 1,
  ]);
  for (const [element, scrolls] of measured) {
    if (scrolls === element.classList.contains("scrolls")) continue;
    element.classList.toggle("scrolls", scrolls);
    if (scrolls) element.setAttribute("tabindex", "0");
    else element.removeAttribute("tabindex");
  }
}
