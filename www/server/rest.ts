// The REST half of the desk: tickets, their threads, teams and figures.
import { z } from "zod";
import { PRIORITIES, STATUSES, type Data, type Message, type Ticket } from "./data.ts";

const PAGE_SIZE = 8;

export interface TicketPage {
  items: Ticket[];
  total: number;
  page: number;
  totalPages: number;
  hasMore: boolean;
}

export interface Stats {
  openCount: number;
  waitingCount: number;
  solvedCount: number;
  volume: Data["volume"];
}

type Answer = [status: number, body: unknown];

const NOT_FOUND: Answer = [404, { message: "Not Found" }];

const NewTicket = z.object({
  subject: z.string().trim().min(1, "Give the ticket a subject."),
  description: z.string().trim().min(1, "Say what happened."),
  priority: z.enum(PRIORITIES),
  teamId: z.number().nullable(),
});
const Reply = z.object({ body: z.string().trim().min(1, "Write a reply first.") });
const Change = z.object({ status: z.enum(STATUSES) });

function validated<T>(schema: z.ZodType<T>, body: unknown, then: (input: T) => Answer): Answer {
  const { data, error } = schema.safeParse(body);
  return error ? [422, { message: "Unprocessable Content", errors: z.flattenError(error).fieldErrors }] : then(data);
}

function list({ tickets }: Data, query: URLSearchParams): TicketPage {
  const status = query.get("status");
  const page = Math.max(1, Math.trunc(Number(query.get("page"))) || 1);
  const matching = tickets.filter((ticket) => !status || ticket.status === status);
  const totalPages = Math.ceil(matching.length / PAGE_SIZE);
  const items = matching.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  return { items, total: matching.length, page, totalPages, hasMore: page < totalPages };
}

function stats({ tickets, volume }: Data): Stats {
  const count = (status: Ticket["status"]) => tickets.filter((ticket) => ticket.status === status).length;
  return { openCount: count("open"), waitingCount: count("waiting"), solvedCount: count("solved"), volume };
}

function create(data: Data, { teamId, ...fields }: z.infer<typeof NewTicket>): Answer {
  const ticket: Ticket = {
    id: Math.max(...data.threads.keys()) + 1,
    ...fields,
    status: "open",
    customer: { id: "cus_4000hb", name: "Harbor Support" },
    team: data.teams.find(({ id }) => id === teamId) ?? null,
    replyCount: 0,
    updatedAt: new Date().toISOString(),
  };
  data.tickets.unshift(ticket);
  data.threads.set(ticket.id, []);
  return [201, ticket];
}

function reply(ticket: Ticket, thread: Message[], body: string): Answer {
  const sentAt = new Date().toISOString();
  const message: Message = { id: thread.length + 1, kind: "agent", authorName: "Harbor Support", body, sentAt };
  ticket.replyCount = thread.push(message);
  return [201, message];
}

/** Answers one request under `/api`. */
export function answerRest(data: Data, method: string, url: URL, body: unknown): Answer {
  const id = /\d+/.exec(url.pathname)?.[0];
  const route = `${method} ${id ? url.pathname.replace(id, ":id") : url.pathname}`;
  switch (route) {
    case "GET /api/stats":
      return [200, stats(data)];
    case "GET /api/teams":
      return [200, data.teams];
    case "GET /api/tickets":
      return [200, list(data, url.searchParams)];
    case "POST /api/tickets":
      return validated(NewTicket, body, (input) => create(data, input));
  }

  const ticket = data.tickets.find((each) => each.id === Number(id));
  const thread = data.threads.get(Number(id));
  if (!ticket || !thread) return NOT_FOUND;
  switch (route) {
    case "GET /api/tickets/:id":
      return [200, ticket];
    case "PATCH /api/tickets/:id":
      return validated(Change, body, (change) => [200, Object.assign(ticket, change)]);
    case "GET /api/tickets/:id/messages":
      return [200, thread];
    case "POST /api/tickets/:id/messages":
      return validated(Reply, body, (input) => reply(ticket, thread, input.body));
    default:
      return NOT_FOUND;
  }
}
