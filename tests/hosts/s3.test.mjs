// r2Recipes and r2Media against SeaweedFS, which checks signatures as S3 does, from Node and from workerd.
import assert from "node:assert/strict";
import { after, it } from "node:test";
import { AwsClient } from "aws4fetch";
import { Miniflare } from "miniflare";
import { r2Media, r2Recipes } from "../../pkg/connectors.js";
import { createRoute, toNodeHandler } from "../../pkg/route.js";
import { PNG } from "../server/review.mjs";
import { bundle } from "../support/bundle.mjs";
import { freePorts, installed, listen, RECIPE, roundTrip, scratch, start } from "./support.mjs";

const keys = { accessKeyId: "test-key", secretAccessKey: "test/secret+" };
const credentials = [{ accessKey: keys.accessKeyId, secretKey: keys.secretAccessKey }];
const cwd = scratch({ "s3.json": JSON.stringify({ identities: [{ name: "t", credentials, actions: ["Admin"] }] }) });
const listeners = ["s3", "master", "volume", "filer"].flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);
const ports = await freePorts(listeners.length);
const access = { ...keys, endpoint: `http://127.0.0.1:${ports[0]}`, bucket: "previews", prefix: "pr 7/é" };
const client = new AwsClient({ ...keys, service: "s3", region: "us-east-1", retries: 0 });
const object = (key, init) => client.fetch(`${access.endpoint}/previews${key}`, init);
const flags = `server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.volumeSizeLimitMB=64
  -volume.minFreeSpace=0 -s3 -s3.port.iceberg=0 -s3.config=s3.json`.split(/\s+/);

// SeaweedFS takes its first object at once, and then holds the second for some seconds.
async function isReady() {
  await object("", { method: "PUT" });
  const put = async (key) => (await object(key, { method: "PUT", body: "1" })).ok;
  return (await put("/ready")) && put("/set");
}

after(
  await start(
    installed("seaweedfs/bin/weed"),
    [...flags, ...listeners.map((listener, at) => `-${listener}=${ports[at]}`)],
    { cwd, env: { ...process.env, TMPDIR: cwd } },
    isReady,
  ),
);
const inAnHour = { expiresAt: new Date(Date.now() + 3_600_000) };

it("serves a link from another instance than the one that stored it", async (t) => {
  const [writer, reader] = [1, 2].map(() =>
    toNodeHandler(createRoute({ recipes: r2Recipes(access), mock: { preview: true } })),
  );
  const origin = await listen(t, (request, response) =>
    (request.method === "POST" ? writer : reader)(request, response),
  );
  assert.deepEqual(await roundTrip(origin), RECIPE);
});

it("writes an object under the prefix that another client reads", async () => {
  const id = await r2Recipes(access).put({ ...RECIPE, request: "my words" }, inAnHour);
  const { expiresAt, ...rest } = await (await object(`/pr 7/é/mock/${id}.json`)).json();
  assert.deepEqual([new Date(expiresAt), rest], [inAnHour.expiresAt, { recipe: RECIPE }]);
  assert.equal(await r2Recipes({ ...access, prefix: "other" }).get(id), null);
});

it("has nothing for an id that is expired, unknown or malformed", async () => {
  const store = r2Recipes(access);
  for (const id of [await store.put(RECIPE, { expiresAt: new Date(1) }), "0".repeat(32), "../../ready"]) {
    assert.equal(await store.get(id), null);
  }
});

it("keeps a screenshot private, behind a signed address, until it is removed", async () => {
  const media = r2Media(access);
  const blob = await media.putBlob({ data: PNG, contentType: "image/png" });
  const url = await media.getUrl(blob);
  for (const picture of [await fetch(url), await object(`/pr 7/é/media/${blob.key}`)]) {
    assert.deepEqual(
      [picture.headers.get("content-type"), Buffer.from(await picture.arrayBuffer())],
      ["image/png", PNG],
    );
  }
  assert.equal((await fetch(url.split("?")[0])).status, 403);
  await media.remove(blob);
  assert.equal((await fetch(url)).status, 404);
  await assert.rejects(media.getUrl({ ...blob, key: "../../ready" }), RangeError);
});

it("says what to check when it is refused", async () => {
  await assert.rejects(
    r2Recipes({ ...access, secretAccessKey: "wrong" }).put(RECIPE, inAnHour),
    /403 SignatureDoesNotMatch\. Check the keys/,
  );
  await assert.rejects(
    r2Recipes({ ...access, bucket: "absent" }).get("0".repeat(32)),
    /NoSuchBucket\. Create the bucket/,
  );
});

it("runs in workerd, with no Node compatibility", async (t) => {
  const script = await bundle(
    `import { r2Recipes } from "@maple-kit/mock/connectors";
    import { createRoute } from "@maple-kit/mock/route";
    import document from "./backend/documents/shop.yaml";
    const mock = { preview: true, schemas: async () => [{ document }] };
    export default { fetch: createRoute({ recipes: r2Recipes(${JSON.stringify(access)}), mock }) };`,
    { format: "esm", loader: { ".yaml": "text" } },
  );
  const modules = [{ type: "ESModule", path: "worker.mjs", contents: script }];
  const worker = new Miniflare({ host: "127.0.0.1", port: 0, cf: false, compatibilityDate: "2025-06-01", modules });
  t.after(() => worker.dispose());
  const { origin } = await worker.ready;
  assert.deepEqual(await roundTrip(origin), RECIPE);
  const calls = async () => (await (await fetch(`${origin}/api/maple/mock/calls`)).json()).calls.length;
  assert.deepEqual(await Promise.all([calls(), calls(), calls()]), [2, 2, 2]);
  assert.equal(
    (await fetch(`${origin}/api/maple/mock/recipes`, { method: "POST", body: " ".repeat(20_000) })).status,
    413,
  );
});
