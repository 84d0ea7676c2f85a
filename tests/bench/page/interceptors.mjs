// The peer for unmocked requests: MSW's interceptors, parsing each answer and keeping it in memory.
import { BatchInterceptor } from "@mswjs/interceptors";
import { FetchInterceptor } from "@mswjs/interceptors/fetch";
import { XMLHttpRequestInterceptor } from "@mswjs/interceptors/XMLHttpRequest";

const recorded = new Map();

/** A stream's client aborts once it has every answer, so the lines are kept as they come. */
async function readLines(response) {
  let text = "";
  const kept = new WritableStream({ write: (piece) => void (text += piece) });
  await response.body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(kept)
    .catch(() => {});
  return text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

async function record(request, response) {
  recorded.set(request.url, await (request.headers.has("trpc-accept") ? readLines(response) : response.json()));
}

const interceptor = new BatchInterceptor({
  name: "recorder",
  interceptors: [new FetchInterceptor(), new XMLHttpRequestInterceptor()],
});
// The listener is given a copy, and the page does not wait for it to be read.
interceptor.on("response", ({ request, response }) => void (globalThis.recording = record(request, response)));
interceptor.apply();
