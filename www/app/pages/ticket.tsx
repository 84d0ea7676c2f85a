// One ticket: its facts over fetch, its conversation over axios, and a write on each.
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Message, Ticket } from "../../server/data.ts";
import { fetchJson, xhr } from "../api.ts";
import { day } from "../format.ts";
import { Badge, Blank, Field, Heading, Loaded, Refusal } from "../parts.tsx";

function Facts({ ticket, onChange }: { ticket: Ticket; onChange: () => unknown }) {
  const solved = ticket.status === "solved";
  const change = useMutation({
    mutationFn: () => fetchJson(`/tickets/${ticket.id}`, "PATCH", { status: solved ? "open" : "solved" }),
    onSuccess: onChange,
  });
  const facts = {
    Status: <Badge value={ticket.status} />,
    Priority: <span className={`priority ${ticket.priority}`}>{ticket.priority}</span>,
    Customer: ticket.customer.name,
    Team: ticket.team?.name ?? "Unassigned",
    Tags: ticket.tags?.join(", ") || "None",
  };
  return (
    <div className="padded stack">
      <h2>{ticket.subject}</h2>
      <p className="muted">{ticket.description}</p>
      <dl className="facts">
        {Object.entries(facts).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <Refusal error={change.error} />
      <button disabled={change.isPending} onClick={() => change.mutate()}>
        {solved ? "Reopen" : "Mark as solved"}
      </button>
    </div>
  );
}

function Thread({ messages }: { messages: Message[] }) {
  if (messages.length === 0) return <Blank title="No replies yet">Start the conversation below.</Blank>;
  return (
    <ol className="rows">
      {messages.map(({ id, kind, authorName, sentAt, body }) => (
        <li key={id} className={kind}>
          <div className="grow">
            <strong>{authorName}</strong> <span className="muted">{day(sentAt)}</span>
            <p>{body}</p>
          </div>
        </li>
      ))}
    </ol>
  );
}

function Reply({ path, onSent }: { path: string; onSent: () => unknown }) {
  const [body, setBody] = useState("");
  const send = useMutation({
    mutationFn: () => xhr.post(path, { body }),
    onSuccess() {
      setBody("");
      onSent();
    },
  });
  return (
    <form className="padded stack" action={() => send.mutate()}>
      <Field label="Reply" name="body" error={send.error}>
        {(props) => <textarea {...props} rows={3} value={body} onChange={(event) => setBody(event.target.value)} />}
      </Field>
      <Refusal error={send.error} />
      <button className="primary" disabled={send.isPending}>
        {send.isPending ? "Posting…" : "Post reply"}
      </button>
    </form>
  );
}

export function TicketDetail({ id }: { id: string }) {
  const path = `/tickets/${id}/messages`;
  const ticket = useQuery({ queryKey: ["ticket", id], queryFn: () => fetchJson<Ticket>(`/tickets/${id}`) });
  const thread = useQuery({ queryKey: ["thread", id], queryFn: async () => (await xhr.get<Message[]>(path)).data });
  return (
    <>
      <Heading title={`Ticket ${id}`} />
      <div className="split">
        <section className="card" aria-label="Conversation">
          <Loaded query={thread} lines={5}>
            {(messages) => <Thread messages={messages} />}
          </Loaded>
          <Reply path={path} onSent={thread.refetch} />
        </section>
        <section className="card" aria-label="Ticket">
          <Loaded query={ticket} lines={5}>
            {(data) => <Facts ticket={data} onChange={ticket.refetch} />}
          </Loaded>
        </section>
      </div>
    </>
  );
}
