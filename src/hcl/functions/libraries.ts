// Loaded at first use, since most configurations need none of them and evaluation cannot await.
import { createRequire } from "node:module";
import { lazy } from "../../support/collections.js";

const require = createRequire(import.meta.url);

export const yamlLibrary = lazy((): typeof import("js-yaml") => require("js-yaml"));
export const regexLibrary = lazy((): typeof import("re2js") => require("re2js"));
export const addressLibrary = lazy((): typeof import("ipaddr.js") => require("ipaddr.js"));
