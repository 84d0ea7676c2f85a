"use client";
import { useEffect, useState } from "react";

interface Order {
  id: number;
  customer: string;
  status: string;
}

export default function Orders() {
  const [orders, setOrders] = useState<Order[] | Error>();
  useEffect(() => {
    fetch("/api/orders")
      .then((response) => (response.ok ? response.json() : new Error(`The server answered ${response.status}.`)))
      .then(setOrders, setOrders);
  }, []);
  if (!orders) return <p>Loading…</p>;
  if (orders instanceof Error) return <p role="alert">{orders.message}</p>;
  return (
    <main>
      <h1>Orders: {orders.length}</h1>
      <ul>
        {orders.map(({ id, customer, status }) => (
          <li key={id}>
            {customer}, {status}
          </li>
        ))}
      </ul>
    </main>
  );
}
