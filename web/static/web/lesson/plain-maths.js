// MathML as one line of text, for places that can't draw it, such as the options of a list.

const [PLAIN, RAISED] = ["0123456789+−-n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻ⁿ"];

/** @type {Record<string, (parts: string[]) => string>} */
const LAYOUTS = {
  msup: ([base, above]) => base + raise(above),
  msub: ([base, below]) => `${base}_${group(below)}`,
  msubsup: ([base, below, above]) => `${base}_${group(below)}${raise(above)}`,
  munder: (parts) => LAYOUTS.msub(parts),
  munderover: (parts) => LAYOUTS.msubsup(parts),
  mfrac: ([top, bottom]) => `(${group(top)}/${group(bottom)})`,
  msqrt: (parts) => `√${group(parts.join(""))}`,
  mroot: ([base, degree]) => `${group(base)}^(1/${group(degree)})`,
  mtr: (cells) => cells.join(" "),
  mtable: (rows) => rows.join("; "),
  annotation: () => "",
  mphantom: () => "",
};

/** @type {(element: Element) => string} */
export function writePlainMaths(element) {
  const layout = LAYOUTS[element.localName];
  if (!layout && !element.children.length) return element.textContent ?? "";
  const parts = [...element.children].map(writePlainMaths);
  return layout ? layout(parts) : parts.join("");
}

/** Put brackets round anything but one number or one symbol. */
function group(text = "") {
  return /^([\d.]+|.)$/u.test(text) ? text : `(${text})`;
}

function raise(text = "") {
  if (/^[′″*]+$/.test(text)) return text;
  const raised = [...text].map((character) => RAISED[PLAIN.indexOf(character)]);
  return raised.every(Boolean) ? raised.join("") : `^${group(text)}`;
}
