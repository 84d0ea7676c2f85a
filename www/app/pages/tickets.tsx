// The inbox: figures over axios, and a paged table over fetch.
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import type { Ticket } from "../../server/data.ts";
import type { Stats, TicketPage } from "../../server/rest.ts";
import { fetchJson, xhr } from "../api.ts";
import { counted, day, number } from "../format.ts";
import { Badge, Blank, Heading, Loaded } from "../parts.tsx";

const FILTERS = ["", "open", "waiting", "solved"];

function Volume({ days }: { days: Stats["volume"] }) {
  if (days.length === 0) return <span className="muted">No activity yet</span>;
  const peak = Math.max(1, ...days.map(({ count }) => count));
  const width = Math.max(days.length, 14);
  return (
    <svg
      className="volume"
      viewBox={`0 0 ${width} ${peak}`}
      preserveAspectRatio="none"
      role="img"
      aria-label={`At most ${number(peak)} a day`}
    >
      {days.map(({ count }, index) => (
        <rect key={index} x={index} y={peak - count} width="0.7" height={count} />
      ))}
    </svg>
  );
}

function Figures() {
  const stats = useQuery({ queryKey: ["stats"], queryFn: async () => (await xhr.get<Stats>("/stats")).data });
  return (
    <section className="card" aria-label="Figures">
      <Loaded query={stats} lines={2}>
        {({ openCount, waitingCount, solvedCount, volume }) => (
          <dl className="figures">
            {Object.entries({ Open: openCount, Waiting: waitingCount, Solved: solvedCount }).map(([name, count]) => (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{number(count)}</dd>
              </div>
            ))}
            <div>
              <dt>New per day</dt>
              <dd>
                <Volume days={volume} />
              </dd>
            </div>
          </dl>
        )}
      </Loaded>
    </section>
  );
}

function Row({ ticket }: { ticket: Ticket }) {
  return (
    <tr>
      <td>
        <Link className="clip" href={`/tickets/${ticket.id}`} title={ticket.subject}>
          {ticket.subject}
        </Link>
        <span className="clip muted">{[ticket.customer.name, ...(ticket.tags ?? [])].join(" · ")}</span>
      </td>
      <td>
        <Badge value={ticket.status} />
      </td>
      <td className={`wide priority ${ticket.priority}`}>{ticket.priority}</td>
      <td className="wide">
        {ticket.team ? <span className="clip">{ticket.team.name}</span> : <span className="muted">Unassigned</span>}
      </td>
      <td className="wide muted">{day(ticket.updatedAt)}</td>
    </tr>
  );
}

function Table({ items, total, page, totalPages, hasMore, turnTo }: TicketPage & { turnTo: (page: number) => void }) {
  if (items.length === 0)
    return <Blank title="No tickets here">When a customer writes in, it shows up in this list.</Blank>;
  return (
    <>
      <table>
        <thead>
          <tr>
            <th>Subject</th>
            <th className="narrow">Status</th>
            <th className="wide narrow">Priority</th>
            <th className="wide medium">Team</th>
            <th className="wide narrow">Updated</th>
          </tr>
        </thead>
        <tbody>
          {items.map((ticket) => (
            <Row key={ticket.id} ticket={ticket} />
          ))}
        </tbody>
      </table>
      <div className="bar">
        <span className="muted grow">
          {counted(total, "ticket")} · page {page} of {totalPages}
        </span>
        <button disabled={page <= 1} onClick={() => turnTo(page - 1)}>
          Previous
        </button>
        <button disabled={!hasMore} onClick={() => turnTo(page + 1)}>
          Next
        </button>
      </div>
    </>
  );
}

export function Tickets() {
  const [{ status, page }, show] = useState({ status: "", page: 1 });
  const tickets = useQuery({
    queryKey: ["tickets", status, page],
    queryFn: () => fetchJson<TicketPage>(`/tickets?page=${page}${status && `&status=${status}`}`),
  });
  return (
    <>
      <Heading title="Tickets">
        <Link className="button primary" href="/new">
          New ticket
        </Link>
      </Heading>
      <Figures />
      <section className="card" aria-label="Tickets">
        <div className="bar tabs">
          {FILTERS.map((each) => (
            <button key={each} aria-pressed={each === status} onClick={() => show({ status: each, page: 1 })}>
              {each || "all"}
            </button>
          ))}
        </div>
        <Loaded query={tickets} lines={8}>
          {(data) => <Table {...data} turnTo={(to) => show({ status, page: to })} />}
        </Loaded>
      </section>
    </>
  );
}
