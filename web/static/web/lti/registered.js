// Tells the LMS that it may close the frame or window in which it registered Slopewise.

import { find } from "../core/dom.js";

find("#page-close").onclick = () =>
  (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
