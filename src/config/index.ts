export { SETTINGS_FILES } from "./discovery.js";
export { expectationsFor } from "./expectations.js";
export { loadManifests, readManifest } from "./manifests.js";
export { nearest } from "./nearest.js";
export { lineOfKey, loadSettings } from "./settings.js";
