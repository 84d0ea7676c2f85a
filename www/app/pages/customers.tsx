// Two tRPC queries that leave in one streamed batch, and a mutation.
import { useMutation, useQuery } from "@tanstack/react-query";
import type { Customer } from "../../server/data.ts";
import { trpc } from "../api.ts";
import { counted, day, money, number } from "../format.ts";
import { Badge, Blank, Heading, Loaded, Refusal } from "../parts.tsx";

function Row({ customer, onStar }: { customer: Customer; onStar: () => void }) {
  return (
    <li>
      <button className="star" aria-label={`Star ${customer.name}`} aria-pressed={customer.starred} onClick={onStar}>
        {customer.starred ? "★" : "☆"}
      </button>
      <div className="grow">
        <strong className="clip">{customer.name}</strong>
        <span className="clip muted">{customer.email ?? "No email on file"}</span>
      </div>
      <span className="wide muted">{number(customer.seatCount)} seats</span>
      <Badge value={customer.plan} />
    </li>
  );
}

function Renewals() {
  const renewals = useQuery({ queryKey: ["renewals"], queryFn: () => trpc.renewal.upcoming.query() });
  return (
    <section className="card" aria-label="Renewals">
      <h2 className="bar">Next renewals</h2>
      <Loaded query={renewals} lines={4}>
        {(items) =>
          items.length === 0 ? (
            <Blank title="Nothing is due">Renewals appear here as they approach.</Blank>
          ) : (
            <ul className="rows">
              {items.map(({ id, name, renewsAt, amount }) => (
                <li key={id}>
                  <div className="grow">
                    <span className="clip">{name}</span>
                    <time className="muted" dateTime={renewsAt.toISOString()}>
                      {day(renewsAt)}
                    </time>
                  </div>
                  {money(amount)}
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </section>
  );
}

export function Customers() {
  const customers = useQuery({ queryKey: ["customers"], queryFn: () => trpc.customer.list.query() });
  const star = useMutation({
    mutationFn: ({ id, starred }: Customer) => trpc.customer.star.mutate({ id, starred: !starred }),
    onSuccess: () => customers.refetch(),
  });
  return (
    <>
      <Heading title="Customers" />
      <Refusal error={star.error} />
      <div className="split">
        <section className="card" aria-label="Customers">
          <Loaded query={customers} lines={8}>
            {({ items, total }) =>
              items.length === 0 ? (
                <Blank title="No customers yet">A company is added with its first ticket.</Blank>
              ) : (
                <>
                  <h2 className="bar">{counted(total, "customer")}</h2>
                  <ul className="rows">
                    {items.map((customer) => (
                      <Row key={customer.id} customer={customer} onStar={() => star.mutate(customer)} />
                    ))}
                  </ul>
                </>
              )
            }
          </Loaded>
        </section>
        <Renewals />
      </div>
    </>
  );
}
