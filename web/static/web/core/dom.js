// Builds elements. Strings become text; only `html` is parsed, and it must come from the server.

const FORMULA_AND_MARK = /<math>(?:(?!<\/math>).)*<\/math>[,.;:?!)]+/gs;
let lastId = 0;

/** `el("p.note", {hidden: true, onclick}, "Text")`. The attributes may be left out. */
export function el(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name === "html") element.innerHTML = typeset(value);
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...rest);
}

/** Replace an element's children, skipping those that a condition left out. */
export function fill(element, ...children) {
  const present = children.flat(Infinity).filter((child) => child || child === 0);
  if (children.length) element.replaceChildren(...present);
  return element;
}

export const find = (selector, root = document) => root.querySelector(selector);
export const findAll = (selector, root = document) => [...root.querySelectorAll(selector)];
export const newId = () => `page-part-${++lastId}`;
export const link = (href, ...children) => el("a", { href }, ...children);

export function button(selector, label, onclick, attributes = {}) {
  return el(`button${selector}`, { type: "button", onclick, ...attributes }, label);
}

/** Say something to a screen reader, without moving the focus. */
export function announce(text, { add = false } = {}) {
  const region = find("#page-announcer");
  fill(region, add && [...region.children], el("p", text));
}

/** The page rewrites an error that is marked `data-offline` once the connection is back. */
export function drawError(error) {
  return el("p.error", { "data-offline": error.code === "offline" }, error.message);
}

/**
 * Wrap a handler so that it runs once at a time, and its failure is written in `output`.
 * The control isn't disabled meanwhile, because that would drop the keyboard's focus.
 */
export function guard(output, work) {
  let busy = false;
  return async (event) => {
    event?.preventDefault();
    if (busy) return;
    const control = event?.submitter ?? event?.currentTarget;
    busy = true;
    control?.setAttribute("aria-busy", "true");
    output.replaceChildren();
    try {
      await work(event);
    } catch (error) {
      fill(output, drawError(error));
      if (!error.expected) throw error;
    } finally {
      busy = false;
      control?.removeAttribute("aria-busy");
    }
  };
}

/** What the `typeset` template filter does, for HTML that comes from the API. */
function typeset(html) {
  return html.replace(FORMULA_AND_MARK, '<span class="unbroken">$&</span>');
}
