// The peer for mocked requests: MSW's worker, patching the real answer as its documentation shows.
import { bypass, http, HttpResponse } from "msw";
import { setupWorker } from "msw/browser";
import { PLAIN } from "../reshape.mjs";

/** Edits the line that carries the first list. */
function patchLines(edit) {
  let [pending, isDone] = ["", false];
  return new TransformStream({
    transform(text, controller) {
      const lines = (pending + text).split("\n");
      pending = lines.pop();
      for (let line of lines) {
        if (!isDone && line.includes('"items"')) {
          const chunk = JSON.parse(line);
          chunk[2][0][0] = edit(chunk[2][0][0]);
          [line, isDone] = [JSON.stringify(chunk), true];
        }
        controller.enqueue(`${line}\n`);
      }
    },
  });
}

export function start(state) {
  const edit = PLAIN[state];
  const rest = http.get("/api/list", async ({ request }) =>
    HttpResponse.json(edit(await (await fetch(bypass(request))).json())),
  );
  const trpc = http.get("/api/trpc/*", async ({ request }) => {
    const real = await fetch(bypass(request));
    if (request.headers.has("trpc-accept")) {
      const lines = real.body.pipeThrough(new TextDecoderStream()).pipeThrough(patchLines(edit));
      return new HttpResponse(lines.pipeThrough(new TextEncoderStream()), real);
    }
    const batch = await real.json();
    batch[0].result.data = edit(batch[0].result.data);
    return HttpResponse.json(batch);
  });
  const graphql = http.post("/graphql", async ({ request }) =>
    HttpResponse.json({ data: edit((await (await fetch(bypass(request))).json()).data) }),
  );
  return setupWorker(rest, trpc, graphql).start({ quiet: true });
}
