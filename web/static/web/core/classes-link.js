// The header's link to classes. Only a teacher, or someone who is in a class, gets it.

import { get, getAll } from "./api.js";
import { find } from "./dom.js";
import { getToken } from "./owner.js";
import * as storage from "./storage.js";

// The note names its token, so that the browser's next learner doesn't inherit the link.
const nameToken = () => getToken()?.slice(-8);

export function showClassesLink() {
  find("#page-classes").hidden = storage.read("hasClasses") !== nameToken();
}

/** @param {boolean} hasClasses */
export function noteClasses(hasClasses) {
  if (hasClasses) storage.write("hasClasses", nameToken());
  else if (storage.read("hasClasses")) storage.remove("hasClasses");
}

/** @returns {Promise<{classes: import("../classes/api.js").Classroom[], mayMake: boolean}>} */
export async function loadClasses() {
  const page = await get("classes/");
  const classes = page.next ? await getAll("classes/?limit=1000") : page.results;
  noteClasses(page.may_make_classes || classes.length > 0);
  return { classes, mayMake: page.may_make_classes };
}
