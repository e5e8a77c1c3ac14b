// Whether the server could be reached when this page last tried.

/** Sends "change" when `isCutOff` changes, and "wrote" when the server has taken a write. */
export const connection = new EventTarget();

/** Whether the service worker gave this page from the device, for want of the server's. */
export const isHeldCopy = "held" in document.body.dataset;

let cutOff = isHeldCopy;

export const isCutOff = () => cutOff;

/** @param {boolean} wasReached */
export function noteReach(wasReached) {
  if (cutOff !== wasReached) return;
  cutOff = !wasReached;
  connection.dispatchEvent(new Event("change"));
}
