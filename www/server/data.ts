// The desk's records: the same on every start, so a screenshot or a test can rely on them.

export const STATUSES = ["open", "waiting", "solved"] as const;
export const PRIORITIES = ["low", "normal", "high", "urgent"] as const;

export interface Ticket {
  id: number;
  subject: string;
  description: string;
  status: (typeof STATUSES)[number];
  priority: (typeof PRIORITIES)[number];
  customer: { id: string; name: string };
  team: { id: number; name: string } | null;
  tags?: string[];
  replyCount: number;
  updatedAt: string;
}

export interface Message {
  id: number;
  kind: "customer" | "agent";
  authorName: string;
  body: string;
  sentAt: string;
}

export interface Customer {
  id: string;
  name: string;
  email: string | null;
  plan: "starter" | "team" | "enterprise";
  seatCount: number;
  renewsAt: Date;
  starred: boolean;
}

export interface Article {
  id: string;
  title: string;
  summary: string | null;
  topic: { id: string; name: string };
  voteCount: number;
}

const COMPANIES = [
  "Alder Freight",
  "Bluefin Labs",
  "Cobalt Dental",
  "Dune Outfitters",
  "Ember Bakery",
  "Fjord Energy",
  "Granite Legal",
  "Heron Books",
  "Indigo Travel",
] as const;
const TEAMS = ["Billing", "Integrations", "Onboarding", "Platform"] as const;
const SUBJECTS = [
  "Invoice shows last month's seat count",
  "Webhook retries stop after one attempt",
  "Cannot invite a teammate with SSO on",
  "CSV export drops the final row",
  "Dashboard is slow on Monday mornings",
  "Change the billing address",
  "Calendar sync creates duplicates",
  "Password reset email never arrives",
  "Raise the API rate limit",
  "Attachments over 10 MB fail to upload",
  "Move a project between workspaces",
] as const;
const ARTICLES = [
  ["Read your invoice", "What each line means, and when seats are counted."],
  ["Verify a webhook", "Check the signature before you trust a payload."],
  ["Invite your team", null],
  ["Plan for rate limits", "How requests are counted, and how to back off."],
  ["Switch to yearly billing", "The unused part of the month becomes credit."],
  ["Connect a calendar", "Two-way sync with the calendar you already use."],
  ["Import from a spreadsheet", "Map columns once and reuse the mapping."],
  ["Restore a deleted project", null],
] as const;

const HOUR = 3_600_000;
const NOW = Date.UTC(2026, 8, 18, 16);

/** The item at `index` of a list that repeats for ever. */
const cycle = <T>(items: readonly [T, ...T[]], index: number): T => items[index % items.length] ?? items[0];
const hoursAgo = (hours: number) => new Date(NOW - hours * HOUR).toISOString();
const team = (index: number) => ({ id: (index % TEAMS.length) + 1, name: cycle(TEAMS, index) });
const company = (index: number) => ({
  id: `cus_${4100 + (index % COMPANIES.length)}hb`,
  name: cycle(COMPANIES, index),
});

function ticket(index: number): Ticket {
  return {
    id: 2137 - index,
    subject: cycle(SUBJECTS, index),
    description: "This began after last week's update. It happens every time, in two different browsers.",
    status: cycle(["open", "open", "waiting", "solved", "open", "solved", "waiting"], index),
    priority: cycle(["normal", "high", "low", "normal", "urgent"], index),
    customer: company(index),
    team: index % 5 === 2 ? null : team(index),
    ...(index % 3 !== 2 && { tags: [cycle(["bug", "question", "regression", "request"], index)] }),
    replyCount: 3,
    updatedAt: hoursAgo(index * 5),
  };
}

function thread({ customer, updatedAt }: Ticket): Message[] {
  const message = (id: number, kind: Message["kind"], body: string): Message => ({
    id,
    kind,
    authorName: kind === "agent" ? "Harbor Support" : customer.name,
    body,
    sentAt: new Date(Date.parse(updatedAt) - (3 - id) * HOUR).toISOString(),
  });
  return [
    message(1, "customer", "Is there anything we can try on our side in the meantime?"),
    message(2, "agent", "Thanks for the report. We can reproduce it, and a fix is in review."),
    message(3, "customer", "Good to hear. Please tell us when it ships."),
  ];
}

function customer(index: number): Customer {
  const { id, name } = company(index);
  return {
    id,
    name,
    email: index % 4 === 3 ? null : `help@${name.toLowerCase().replace(" ", "-")}.example`,
    plan: cycle(["team", "enterprise", "starter"], index),
    seatCount: 8 + ((index * 37) % 140),
    renewsAt: new Date(NOW + (index + 1) * 17 * 24 * HOUR),
    starred: index % 4 === 1,
  };
}

/** A fresh copy of everything the desk stores. */
export function createData() {
  const tickets = Array.from({ length: 137 }, (_, index) => ticket(index));
  const topics = TEAMS.map((name, index) => ({ id: btoa(`Topic:${index + 1}`), name }));
  return {
    tickets,
    threads: new Map(tickets.map((each) => [each.id, thread(each)])),
    teams: TEAMS.map((_, index) => team(index)),
    volume: [18, 24, 21, 30, 26, 9, 7, 22, 28, 25, 34, 29, 11, 8].map((count, day) => ({
      date: hoursAgo((13 - day) * 24).slice(0, 10),
      count,
    })),
    customers: COMPANIES.map((_, index) => customer(index)),
    topics,
    articles: ARTICLES.map(([title, summary], index): Article => ({
      id: btoa(`Article:${index + 1}`),
      title,
      summary,
      topic: { id: btoa(`Topic:${(index % TEAMS.length) + 1}`), name: cycle(TEAMS, index) },
      voteCount: 212 - index * 23,
    })),
  };
}

export type Data = ReturnType<typeof createData>;
