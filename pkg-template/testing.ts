export * from "./testing/classifier.js";
export * from "./testing/flags.js";
export * from "./testing/store.js";
