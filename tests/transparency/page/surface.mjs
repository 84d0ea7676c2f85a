// What a page sees by looking at the platform's objects rather than by calling them.
import { attempt, sleep } from "./observe.mjs";

const { native } = globalThis.suite;
const CLASSES = ["Request", "Response", "Headers", "XMLHttpRequest", "ReadableStream", "ReadableStreamDefaultReader"];

const describeFunction = (value) =>
  typeof value === "function"
    ? [value.name, value.length, Reflect.ownKeys(value).sort().join(), /\[native code\]/.test(value)].join(" ")
    : typeof value;

function describeProperty(owner, key) {
  const { value, get, set, ...flags } = Object.getOwnPropertyDescriptor(owner, key);
  return [String(key), ...[value, get, set].map(describeFunction), flags];
}

export default {
  "fetch looks native"(log) {
    log(
      describeProperty(globalThis, "fetch"),
      attempt(() => new fetch("/record")),
    );
  },
  "the classes are the platform's own"(log) {
    for (const name of CLASSES) {
      const { prototype } = globalThis[name];
      log(name, globalThis[name] === native[name], prototype.constructor === native[name]);
      for (const key of Reflect.ownKeys(prototype)) log(describeProperty(prototype, key));
    }
  },
  "an XMLHttpRequest is one"(log) {
    const xhr = new XMLHttpRequest();
    log(xhr instanceof XMLHttpRequest, xhr instanceof native.XMLHttpRequest, xhr instanceof EventTarget);
    log(XMLHttpRequest.DONE, xhr.DONE, String(xhr), xhr.upload === xhr.upload, Reflect.ownKeys(xhr));
  },
  "no global is added"(log) {
    log(Object.keys(globalThis).filter((name) => !(name in native) && name !== "suite"));
  },
  async "the app's own storage still fits after much has been recorded"(log) {
    for (let index = 0; index < 40; index++) await (await fetch(`/large/list-${"x".repeat(index)}`)).json();
    dispatchEvent(new PageTransitionEvent("pagehide"));
    await sleep();
    log(attempt(() => sessionStorage.setItem("draft", "x".repeat(3_000_000))));
    sessionStorage.removeItem("draft");
  },
};
