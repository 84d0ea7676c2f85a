import assert from "node:assert/strict";
import { it } from "node:test";
import express from "express";
import { fileRecipes } from "../../pkg/local.js";
import { createRoute, toNodeHandler } from "../../pkg/route.js";
import { listen, RECIPE, roundTrip, scratch } from "./support.mjs";

const handler = toNodeHandler(createRoute({ recipes: fileRecipes({ root: scratch() }), mock: { preview: true } }));

for (const [name, stack] of Object.entries({
  "for every path": [handler],
  "under its base path": ["/api/maple", handler],
  "behind a JSON parser": [express.json(), handler],
  "behind a parser of bytes": [express.raw({ type: "*/*" }), handler],
})) {
  it(`serves as Express middleware ${name}, and leaves the app's routes alone`, async (t) => {
    const app = express().use(...stack);
    const origin = await listen(
      t,
      app.get("/api/maple-syrup", (_, response) => response.send("the app's")),
    );
    assert.deepEqual(await roundTrip(origin), RECIPE);
    assert.equal(await (await fetch(`${origin}/api/maple-syrup`)).text(), "the app's");
  });
}
