export const GET = () =>
  Response.json([
    { id: 1, customer: "Harbour Freight Co.", status: "open" },
    { id: 2, customer: "Northside Bakery", status: "open" },
    { id: 3, customer: "Atlas Print Shop", status: "paid" },
  ]);
