// To a request with no token, a lesson that only its classes may see looks like no lesson at all.

import { find } from "../core/dom.js";
import { startPage } from "../core/site.js";
import { fetchOwnPage } from "../lesson/asking.js";
import { openLesson } from "../lesson/open.js";

startPage(async () => {
  const page = location.pathname.startsWith("/lessons/") && (await fetchOwnPage());
  if (!page) return;
  document.title = page.title;
  find("#page-missing").replaceWith(find("#page-lesson", page));
  await openLesson()();
});
