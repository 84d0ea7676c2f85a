// The row about a server's own requests: withMockFetch beside bare fetch, and beside msw/node making the same change.
import { fork } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { send, serve } from "../support/server.mjs";
import { listBody, SIZES } from "./bodies.mjs";
import { interleave, median, ms, times } from "./measure.mjs";

const ROUNDS = 11;
const CLIENTS = ["bare", "maple", "msw"];

export async function serverFetch() {
  const bodies = Object.fromEntries(Object.values(SIZES).map((bytes) => [bytes, Buffer.from(listBody(bytes))]));
  const service = await serve(({ query }, response) => send(response, "application/json", bodies[query.get("bytes")]));
  // MSW patches a whole process, so each has its own.
  const program = fileURLToPath(new URL("server-client.mjs", import.meta.url));
  const [bare, maple, msw] = CLIENTS.map((name) => fork(program, [name]));
  const [cases, figures] = [[], []];
  try {
    await Promise.all([bare, maple, msw].map((client) => once(client, "message")));
    for (const [size, bytes] of Object.entries(SIZES)) {
      const runner = (client, path) => async (count) => {
        client.send({ url: `${service.origin}${path}?bytes=${bytes}`, count });
        const [{ took, items }] = await once(client, "message");
        if ((items === 0) !== (path === "/mocked")) throw new Error(`${path} gave ${items} items.`);
        service.requests.length = 0;
        return took;
      };
      const runners = [
        runner(bare, "/real"),
        ...["/real", "/mocked"].flatMap((path) => [maple, msw].map((client) => runner(client, path))),
      ];
      const [plain, passed, mswPassed, mocked, mswMocked] = (await interleave(runners, ROUNDS)).map(median);
      cases.push({
        Body: size,
        "Bare fetch": ms(plain),
        "withMockFetch, unmocked": ms(passed),
        "msw/node, unmocked": ms(mswPassed),
        "withMockFetch, empty": ms(mocked),
        "msw/node, empty": ms(mswMocked),
      });
      figures.push({
        name: `a server's mocked request of ${size}, against msw/node`,
        value: times(mswMocked / mocked),
      });
    }
  } finally {
    for (const client of [bare, maple, msw]) client.kill();
    await service.close();
  }
  return { figures, tables: [cases] };
}
