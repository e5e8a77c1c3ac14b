// Most sites, and some of this one's pages, refuse to be shown in an LMS's frame.

const NEVER_FRAMED = /^\/(admin|api|confirm|invitation|reset)\//;

export function steerLinksInFrame() {
  addEventListener("click", steer, { capture: true });
}

/** @param {MouseEvent} event */
function steer({ target }) {
  const link = target instanceof Element && target.closest("a[href]");
  if (!(link instanceof HTMLAnchorElement && link.protocol.startsWith("http"))) return;
  if (link.origin !== location.origin || NEVER_FRAMED.test(link.pathname)) link.target = "_blank";
  else if (link.pathname === "/account/") link.pathname = "/lti/account/";
}
