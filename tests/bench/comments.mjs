// The rows about comments: a write and a read through the route to the file store, as a review grows.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileStore } from "../../pkg/local.js";
import { createRoute } from "../../pkg/route.js";
import { comment } from "../server/review.mjs";
import { median, ms } from "./measure.mjs";

const URL = "http://127.0.0.1/api/maple/mock/comments";

export async function comments() {
  const figures = [];
  for (const size of [10, 100, 1000]) {
    const root = mkdtempSync(join(tmpdir(), "comments-"));
    const store = fileStore({ root, branch: "feat/x" });
    await store.appendMany(Array.from({ length: size }, (_, at) => comment(`The empty list says nothing, ${at}`)));
    const route = createRoute({ store, mock: { preview: true, plan: { rate: 1e6 } } });
    const draft = (at) => JSON.stringify({ key: `draft-key-${at}`, body: "One more", ...comment().context });
    for (const [name, init] of [
      ["listing", () => ({})],
      ["adding one to", (at) => ({ method: "POST", body: draft(at) })],
    ]) {
      const rounds = [];
      while (rounds.length < 11) {
        const start = performance.now();
        const { error } = await (await route(new Request(URL, init(rounds.length)))).json();
        rounds.push(performance.now() - start);
        if (error) throw new Error(error);
      }
      figures.push({ name: `${name} ${size} comments in files`, value: ms(median(rounds)) });
    }
    rmSync(root, { recursive: true });
  }
  return { figures };
}
