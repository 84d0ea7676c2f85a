// The answers that every row is timed on: one realistic paged list, at several sizes.

export const SIZES = { "2 KB": 2e3, "50 KB": 5e4, "500 KB": 5e5, "5 MB": 5e6 };

const TOPICS = ["Invoice shows the wrong tax", "Export stops halfway", "Café menu will not load", "Seats not released"];
const TEAMS = ["Billing", "Platform", "Mobile"];

export const ticket = (index) => ({
  id: 1000 + index,
  title: `${TOPICS[index % TOPICS.length]} (${index})`,
  description: "It began after the last release, and happens on about one attempt in three.",
  status: ["open", "pending", "closed"][index % 3],
  urgent: index % 5 === 0,
  amount: 19.5 + index,
  createdAt: new Date(Date.UTC(2026, 0, 1, 0, index)).toISOString(),
  team: index % 4 === 3 ? null : { id: index % 3, name: TEAMS[index % 3] },
  tags: ["web", "regression"],
});

/** JSON text of about `bytes` bytes. */
export function listBody(bytes) {
  const items = [];
  for (let length = 0; length < bytes; length += JSON.stringify(items.at(-1)).length + 1) {
    items.push(ticket(items.length));
  }
  return JSON.stringify({ items, total: items.length, nextCursor: null, hasMore: false });
}
