// The server's side of searches.mjs.

/** What `read` gives. */
export const SEARCHED = ["hat", "billing", true];

export function answerSearch({ path }) {
  const time = "2026-01-01T00:00:00Z";
  const document = {
    name: "projects/shop/databases/(default)/documents/teams/billing",
    createTime: time,
    updateTime: time,
  };
  if (path.endsWith(":runQuery")) return [{ document, readTime: time }];
  if (path.startsWith("/ofrep/")) return { flags: [{ key: "beta", value: true, reason: "STATIC" }] };
  return { results: [{ hits: [{ objectID: "hat" }], nbHits: 1 }] };
}
