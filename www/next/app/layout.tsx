import Link from "next/link";
import type { ReactNode } from "react";
import { ServerCalls } from "../server";

export const metadata = { title: "Orders" };

export default function Layout({ children }: { children: ReactNode }) {
  return (
    <html lang="en">
      <body style={{ fontFamily: "system-ui", margin: "2rem" }}>
        <nav>
          <Link href="/">Orders</Link> · <Link href="/invoices">Invoices</Link>
        </nav>
        {children}
        <ServerCalls />
      </body>
    </html>
  );
}
