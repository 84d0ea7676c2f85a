// Stands for a service that only the server talks to.
const invoices = [
  { id: 101, customer: "Harbour Freight Co.", amount: 1250 },
  { id: 102, customer: "Northside Bakery", amount: 84 },
];
let reminders = 0;

export const GET = () => Response.json({ invoices, reminders });
export const POST = () => Response.json({ reminders: ++reminders });
