// A `token` function, and a GitHub App that renews its own token, against the stand-in for GitHub.
import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { it } from "node:test";
import { Miniflare } from "miniflare";
import { githubApp, githubGate, githubStore } from "../../pkg/connectors.js";
import { createRoute } from "../../pkg/route.js";
import { bodies, comment, PAGE } from "../server/review.mjs";
import { bundle } from "../support/bundle.mjs";
import { fakeGitHub } from "./fake-github.mjs";

const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const pem = (type, key = privateKey) => key.export({ type, format: "pem" });
const APP = { appId: 12, privateKey: pem("pkcs1") };
const draft = (body) => ({ method: "POST", body: JSON.stringify({ key: "draft-one", body, url: PAGE }) });

async function installed(t) {
  const github = await fakeGitHub(t);
  github.open("feat/x");
  github.app = { id: 12, publicKey, isInstalled: true };
  return github;
}

it("asks a token function for each call, and again after a 401", async (t) => {
  const github = await installed(t);
  const [tokens, asked] = [["member", "revoked", "member\n"], []];
  const store = githubStore(github.access(async (request) => (asked.push(request), tokens.shift())));
  await store.append(comment("One"));
  assert.deepEqual(await bodies(store), ["One"]);
  const repository = { owner: "acme", repo: "shop", baseUrl: github.access().baseUrl };
  assert.deepEqual(
    asked,
    [false, false, true].map((rejected) => ({ ...repository, rejected })),
  );
  for (const [token, message] of [
    [() => undefined, /must give a token/],
    [() => "revoked", /401.*Bad credentials/],
    [() => Promise.reject(new Error("vault is down")), /the token function failed: vault is down/],
  ]) {
    await assert.rejects(bodies(githubStore(github.access(token))), message);
  }
});

it("keeps a route working for hours, with one token at a time", async (t) => {
  const github = await installed(t);
  let now = Date.now();
  t.mock.method(Date, "now", () => now);
  const access = github.access(githubApp(APP));
  const route = createRoute({
    store: githubStore(access),
    gate: githubGate(access),
    branch: "feat/x",
    mock: { preview: true },
  });
  async function after(minutes) {
    now += minutes * 60_000;
    const { status } = await route(new Request("http://127.0.0.1/api/maple/mock/comments", draft(`At ${now}`)));
    return `${status} with token ${github.tokens.length}`;
  }
  assert.deepEqual(
    [await after(0), await after(54), await after(2), await after(180)],
    [1, 1, 2, 3].map((count) => `200 with token ${count}`),
  );
  github.tokens.at(-1).expires = 0;
  assert.equal(await after(1), "200 with token 4");
  assert.equal(github.runs.at(-1).output.title, "5 of 5 comments open");
  assert.deepEqual(github.log.find(({ name }) => name.endsWith("access_tokens")).body, { repositories: ["shop"] });
});

it("takes the key as GitHub gives it, as PKCS#8, and as an environment variable holds it", async (t) => {
  const github = await installed(t);
  for (const key of [pem("pkcs8"), ...["\\n", "\r\n", " "].map((end) => APP.privateKey.replaceAll("\n", end))]) {
    assert.deepEqual(await bodies(githubStore(github.access(githubApp({ appId: "12", privateKey: key })))), []);
  }
  assert.equal(github.tokens.length, 4);
});

it("names what is wrong with an App", async (t) => {
  assert.throws(() => githubApp({ ...APP, appId: "" }), /in githubApp, appId must be given/);
  for (const wrong of ["app.pem", pem("spki", publicKey)]) {
    assert.throws(
      () => githubApp({ ...APP, privateKey: wrong }),
      /privateKey must be the text of the App's \.pem file/,
    );
  }
  const github = await installed(t);
  const list = (more) => bodies(githubStore(github.access(githubApp({ ...APP, ...more }))));
  const other = (...args) => ({ privateKey: pem("pkcs8", generateKeyPairSync(...args).privateKey) });
  await assert.rejects(list(other("ed25519")), /privateKey cannot sign/);
  await assert.rejects(list(other("rsa", { modulusLength: 2048 })), {
    reason: "refused",
    message: /401.*JSON web token/,
  });
  github.app.isInstalled = false;
  await assert.rejects(list(), /the GitHub App 12 is not installed on acme\/shop/);
});

it("signs in workerd, where requests at once share one App", async (t) => {
  const github = await installed(t);
  const contents = await bundle(
    `import { githubApp, githubStore } from "@maple-kit/mock/connectors";
    import { createRoute } from "@maple-kit/mock/route";
    const store = githubStore({ ...${JSON.stringify(github.access())}, token: githubApp(${JSON.stringify(APP)}) });
    export default { fetch: createRoute({ store, branch: "feat/x", mock: { preview: true } }) };`,
    { format: "esm" },
  );
  const modules = [{ type: "ESModule", path: "worker.mjs", contents }];
  const worker = new Miniflare({ host: "127.0.0.1", port: 0, cf: false, compatibilityDate: "2025-06-01", modules });
  t.after(() => worker.dispose());
  const url = `${(await worker.ready).origin}/api/maple/mock/comments`;
  await Promise.all(["a", "b", "c"].map((body) => fetch(url, draft(body))));
  assert.deepEqual((await bodies(githubStore(github.access()))).sort(), ["a", "b", "c"]);
});
