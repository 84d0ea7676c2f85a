// The peer for unmocked requests: MSW's interceptors, parsing each answer and keeping it in memory.
import { BatchInterceptor } from "@mswjs/interceptors";
import { FetchInterceptor } from "@mswjs/interceptors/fetch";
import { XMLHttpRequestInterceptor } from "@mswjs/interceptors/XMLHttpRequest";

const recorded = new Map();

async function record(request, response) {
  const isStream = request.headers.has("trpc-accept");
  const lines = async () =>
    (await response.text())
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
  // A stream's client aborts once it has every answer, which may cut the copy short.
  recorded.set(request.url, await (isStream ? lines().catch(() => null) : response.json()));
}

const interceptor = new BatchInterceptor({
  name: "recorder",
  interceptors: [new FetchInterceptor(), new XMLHttpRequestInterceptor()],
});
// The listener is given a copy, and the page does not wait for it to be read.
interceptor.on("response", ({ request, response }) => void (globalThis.recording = record(request, response)));
interceptor.apply();
