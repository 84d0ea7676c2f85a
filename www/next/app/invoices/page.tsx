// The browser fetches nothing for this page: its list, its flag and its role are all read on the server.
import { refresh } from "next/cache";
import { connection } from "next/server";
import { isOn } from "../../flags";
import { apiFetch, ServerCalls, shown } from "../../server";
import { readSession } from "../../session";

interface Ledger {
  invoices: { id: number; customer: string; amount: number }[];
  reminders: number;
}

async function billing(init?: RequestInit): Promise<Ledger> {
  const response = await apiFetch(`http://127.0.0.1:${process.env.PORT}/api/invoices`, init);
  if (!response.ok) throw new Error(`Billing answered ${response.status}.`);
  return response.json();
}

async function remind() {
  "use server";
  // The real session decides what is allowed, never the one that is shown.
  if ((await readSession()).role !== "owner") return;
  await billing({ method: "POST" });
  refresh();
}

export default async function Invoices() {
  await connection();
  const [{ invoices, reminders }, hasLateFees, viewer] = await Promise.all([
    billing(),
    isOn("late-fees"),
    readSession().then(shown),
  ]);
  return (
    <main>
      <h1>Invoices: {invoices.length}</h1>
      <p>
        {viewer.name}, {viewer.role}. Reminders sent: {reminders}.
      </p>
      {hasLateFees && <p>Late invoices now carry a fee of 2%.</p>}
      {invoices.length === 0 && <p>Nothing is owed.</p>}
      <ul>
        {invoices.map(({ id, customer, amount }) => (
          <li key={id}>
            {customer}, ${amount}
          </li>
        ))}
      </ul>
      {viewer.role === "owner" && (
        <form action={remind}>
          <button>Send a reminder</button>
        </form>
      )}
      <ServerCalls />
    </main>
  );
}
