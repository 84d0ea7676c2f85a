// A page that has been given mocked data, for the tests of the write guard.

export const api = {
  "/api/members": [1, 2, 3].map((id) => ({ id, name: `Team ${id}` })),
  "/api/members/2": { id: 2, name: "Team 2", owner: { id: 2 } },
};

export const mocked = (state, more) => [{ key: "rest:GET /api/members", state, ...more }];

export const post = (body = {}, method = "POST") => ({
  method,
  headers: { "content-type": "application/json" },
  body: JSON.stringify(body),
});

/** The question on a page, and the ways to answer it. */
export function asking(page) {
  const question = page.getByRole("alert").filter({ hasText: "to the real server?" });
  return {
    question,
    press: (name) => question.getByRole("button", { name, exact: true }).click(),
    remember: () => question.getByRole("checkbox", { name: "Don't ask again" }).check(),
  };
}

/** Opens an app with `open` of support/app.mjs, and fetches its mocked list. */
export async function armedApp(open, t, more = {}) {
  const app = await open(t, { api, calls: mocked("empty"), ...more });
  await app.call("/api/members");
  const writes = () => app.reached().filter((request) => !request.startsWith("GET "));
  return { ...app, ...asking(app.page), writes };
}
