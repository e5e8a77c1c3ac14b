// The first step of a launch: keep the verifier in this tab, and go on to the LMS.

import { find } from "../core/dom.js";
import { keepVerifier } from "./verifier.js";

const { url, state, verifier } = JSON.parse(find("#page-data").textContent);
keepVerifier(state, verifier);
location.replace(url);
