// Puts what a page can see of a response, an error or an XMLHttpRequest into words that can be compared.

/** These belong to one connection or one moment, not to the answer. */
const INCIDENTAL = /^(date|connection|keep-alive|transfer-encoding|cache-control|access-control-)/i;

export const lasting = (headerLines) => headerLines.filter((line) => !INCIDENTAL.test(line));

export const facts = (response) => ({
  status: [response.status, response.statusText, response.ok],
  from: [response.url, response.type, response.redirected],
  headers: lasting([...response.headers].map((pair) => pair.join(": "))),
  bodyUsed: response.bodyUsed,
  native: [Object.getPrototypeOf(response) === Response.prototype, Reflect.ownKeys(response).length],
});

const blame = (error) => (error instanceof Error ? `${error.constructor.name} ${error.name}` : `value ${error}`);

/** What `action` returns, or the kind of error that it throws. */
export function attempt(action) {
  try {
    return action();
  } catch (error) {
    return `throws ${blame(error)}`;
  }
}

/** What `promise` gives, or the kind of error that it rejects with. */
export const outcome = (promise) => promise.catch((error) => `rejects with ${blame(error)}`);

export const hex = (bytes) => [...new Uint8Array(bytes)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
export const sleep = (ms = 0) => new Promise((resolve) => setTimeout(resolve, ms));
export const next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

/** The rest of a stream as text. */
export async function drain(reader, read = () => reader.read()) {
  const chunks = [];
  for (let step = await read(); !step.done; step = await read()) chunks.push(step.value);
  return new Blob(chunks).text();
}

export const XHR_EVENTS = ["readystatechange", "loadstart", "progress", "abort", "error", "timeout", "load", "loadend"];

export function snapshot(xhr) {
  const { readyState, status, statusText, responseURL, response } = xhr;
  const body = typeof response === "string" ? JSON.stringify(response) : Object.prototype.toString.call(response);
  return `state ${readyState}, ${status} ${statusText}, <${responseURL}> ${xhr.getResponseHeader("content-type")} ${body}`;
}

/** Logs each of `xhr`'s events. How often progress is reported depends on the network, so repeats are left out. */
export function watch(xhr, log, target = xhr) {
  const reported = new Set();
  for (const type of XHR_EVENTS) {
    target.addEventListener(type, function (event) {
      if (target !== xhr && type === "progress" && event.loaded < event.total) return;
      const aimed = this === target && event.target === target && event.currentTarget === target;
      const amount = event instanceof ProgressEvent ? ` ${event.loaded}/${event.total} ${event.lengthComputable}` : "";
      const flags = `${aimed ? "" : " misaimed"}${event.bubbles || event.cancelable ? " bubbles or cancels" : ""}`;
      // Progress that a browser has throttled comes late, at the very end.
      const seen = type === "progress" ? snapshot(xhr).replace("state 4", "state 3") : snapshot(xhr);
      // An upload's events race with the answer's headers.
      const line =
        target === xhr ? `${type}${amount}${flags}: ${seen}` : `upload ${type}${amount}${flags}: ${xhr.readyState}`;
      if (type === "loadstart") reported.clear();
      if (type === "progress" || xhr.readyState === 3) {
        if (reported.has(line)) return;
        reported.add(line);
      }
      log(line);
    });
  }
  return xhr;
}

/** Sends, and waits for the end and for anything that wrongly follows it. */
export async function finish(xhr, body) {
  const ended = next(xhr, "loadend");
  xhr.send(body);
  await ended;
  await sleep();
}

export function opened(url, method = "GET", xhr = new XMLHttpRequest()) {
  xhr.open(method, url);
  return xhr;
}

/** Runs `action` with the window of a frame that has loaded `src`. */
export async function framed(src, action) {
  const frame = document.body.appendChild(Object.assign(document.createElement("iframe"), { src }));
  await next(frame, "load");
  await action(frame.contentWindow).finally(() => frame.remove());
}
