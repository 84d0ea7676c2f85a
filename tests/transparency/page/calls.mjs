// The calls that a scenario can be run on, grouped by how they end.

/** The second origin, and one that speaks HTTP/2. */
export const { other, secure } = globalThis.suite;

export const ANSWERED = {
  one: "/call/one",
  error: "/call/error",
  slow: "/call/slow",
  "a record": "/record",
};
export const EVERY_ANSWER = {
  ...ANSWERED,
  empty: "/call/empty",
  forbidden: "/call/forbidden",
  "one, at another origin": `${other}/call/one`,
  "error, at another origin": `${other}/call/error`,
  "one, through a redirect": `/hop?to=${other}`,
};
export const OFFLINE = { offline: "/call/offline" };
export const LOADING = { loading: "/call/loading" };
export const ENDING = { ...ANSWERED, ...OFFLINE };
export const ANY = { ...ENDING, ...LOADING };
export const ECHOED = { named: "/echo", unnamed: "/unnamed/echo" };
export const ECHOED_LATE_TOO = { ...ECHOED, delayed: "/delayed/echo" };

/** Each of `scenarios` once for each of `calls`, which it gets as its second argument. */
export const on = (calls, scenarios) =>
  Object.fromEntries(
    Object.entries(scenarios).flatMap(([name, scenario]) =>
      Object.entries(calls).map(([call, url]) => [`${name} [${call}]`, (log) => scenario(log, url)]),
    ),
  );

let tags = 0;

/** `url` tagged so that `ask(verb, text?)` can steer or watch that one request at the server, past any patch. */
export function tagged(url) {
  const id = ++tags;
  const { fetch } = globalThis.suite.native;
  const ask = async (verb, text = "") => (await fetch(`/control/${verb}?${new URLSearchParams({ id, text })}`)).json();
  return { url: `${url}${url.includes("?") ? "&" : "?"}id=${id}`, ask };
}

export const raw = (type, hex) => `/raw?${new URLSearchParams({ type, hex })}`;
