// The lines between the map's lessons. They are measured from the page, so text can be any size.

const SVG = "http://www.w3.org/2000/svg";

/**
 * Draw a line from the foot of one box to the head of a lower one, in their parent's pixels.
 * @param {HTMLElement} from
 * @param {HTMLElement} to
 * @param {{row: number, column: number}} gaps Between the boxes of the grid.
 */
export function drawLine(from, to, gaps) {
  const [x1, y1] = [from.offsetLeft + from.offsetWidth / 2, from.offsetTop + from.offsetHeight];
  const [x2, y2] = [to.offsetLeft + to.offsetWidth / 2, to.offsetTop];
  /** @type {(fromX: number, toX: number, top: number) => string} */
  const crossGap = (fromX, toX, top) => {
    const middle = top + gaps.row / 2;
    return `C${fromX} ${middle} ${toX} ${middle} ${toX} ${top + gaps.row}`;
  };
  let route = crossGap(x1, x2, y1);
  if (y2 - y1 > 1.5 * gaps.row) {
    // Past other rows it keeps to the gap beside a column, or it would seem to join their boxes.
    const isOnLeft = x1 < x2 || (x1 === x2 && to.offsetLeft > 0);
    const side = x2 + ((isOnLeft ? -1 : 1) * (to.offsetWidth + gaps.column)) / 2;
    route = `${crossGap(x1, side, y1)}V${y2 - gaps.row}${crossGap(side, x2, y2 - gaps.row)}`;
  }
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", `M${x1} ${y1}${route}`);
  return path;
}
