// Prints the capabilities with which wasm-bindgen-test starts Chromium. Fails if there is none.
import { findChromium, OFFLINE_FLAGS } from "./paths.mjs";

console.log(JSON.stringify({ "goog:chromeOptions": { binary: findChromium(), args: OFFLINE_FLAGS } }));
