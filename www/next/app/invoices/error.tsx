"use client";

export default function InvoicesError() {
  return (
    <main>
      <h1>The invoices could not be loaded</h1>
    </main>
  );
}
