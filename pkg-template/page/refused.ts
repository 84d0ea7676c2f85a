// What happens when the page module cannot start. The recipe cannot be read without it, so there is
// one rule: a reviewer who believes that a mock is on must not be able to write.
import { alert } from "./alert.js";

const NAME = "maple-mock";
const PARAMETER = /([?&])maple-mock(-id)?(?:=[^&#]*)?(&|(?=#)|$)/g;
const APPLIED = Symbol.for("@maple-kit/mock.refused");

const writes = (method: unknown) => !/^(GET|HEAD|OPTIONS|QUERY)$/i.test(String(method ?? "GET"));

function storage(): Storage | undefined {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}

/** Says why Maple Mock is off and, if a mock was asked for, rejects every write. */
export function refuse(error: unknown): void {
  if (APPLIED in globalThis) return;
  Object.defineProperty(globalThis, APPLIED, {});
  const fix =
    typeof WebAssembly === "undefined"
      ? "This browser has no WebAssembly; turn off Lockdown Mode or use another browser."
      : `WebAssembly was refused (${String(error).slice(0, 80)}…). Add 'wasm-unsafe-eval' to script-src in the Content-Security-Policy.`;
  console.warn(`[maple-mock] Maple Mock is off. ${fix}`);
  const bare = () => location.href.replace(PARAMETER, (_, before: string, __, after: string) => (after ? before : ""));
  if (bare() === location.href && !storage()?.getItem(NAME)) return;

  alert(`Maple Mock cannot apply this mock: the data is real, and writes are blocked. ${fix}`, () => {
    storage()?.removeItem(NAME);
    document.cookie = `${NAME}=; Path=/; Max-Age=0`;
    history.replaceState(history.state, "", bare());
    location.reload();
  });
  const { fetch } = globalThis;
  globalThis.fetch = (input, init) =>
    writes(init?.method ?? (input as Request).method)
      ? Promise.reject(new TypeError("Failed to fetch"))
      : fetch(input, init);
  XMLHttpRequest.prototype.open = new Proxy(XMLHttpRequest.prototype.open, {
    // No browser can fetch this scheme, so the request ends in a real network error.
    apply: (open, xhr, [method, url, ...rest]: unknown[]) =>
      Reflect.apply(open, xhr, [method, writes(method) ? "blocked:write" : url, ...rest]),
  });
  navigator.sendBeacon = () => false;
  const posts = (form: Element, button?: Element | null) =>
    /^post$/i.test(button?.getAttribute("formmethod") ?? form.getAttribute("method") ?? "");
  const stop = (event: Event) =>
    posts(event.target as Element, (event as SubmitEvent).submitter) && event.preventDefault();
  addEventListener("submit", stop, true);
  // A `submit` event does not leave its shadow root.
  for (const name of ["click", "keydown"]) {
    const listen = (event: Event) =>
      event.composedPath().forEach((step) => step.addEventListener("submit", stop, true));
    addEventListener(name, listen, true);
  }
  HTMLFormElement.prototype.submit = new Proxy(HTMLFormElement.prototype.submit, {
    apply: (submit, form: HTMLFormElement) => (posts(form) ? undefined : submit.call(form)),
  });
}
