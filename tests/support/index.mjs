// What the browser tests share.
export * from "./behind.mjs";
export * from "./browser.mjs";
export * from "./bundle.mjs";
export * from "./link.mjs";
export * from "./memories.mjs";
export * from "./paths.mjs";
export * from "./server.mjs";
export * from "./until.mjs";
