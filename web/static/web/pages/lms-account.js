import "./account.js";
