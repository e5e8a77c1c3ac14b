// To a request with no token, a lesson that only its classes may see looks like no lesson at all.

import { find } from "../core/dom.js";
import { startPage } from "../core/site.js";
import { fetchOwnPage } from "../lesson/asking.js";
import { openLesson } from "../lesson/open.js";

startPage(async () => {
  if (!location.pathname.startsWith("/lessons/")) return;
  const notice = find("#page-missing");
  notice.hidden = true;
  const page = await fetchOwnPage();
  notice.hidden = false;
  if (!page) return;
  document.title = page.title;
  notice.replaceWith(find("#page-lesson", page));
  await openLesson()();
});
