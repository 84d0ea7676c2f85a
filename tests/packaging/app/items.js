// Evaluated right after the install import, like a client that keeps `fetch` and calls it at once.
const saved = fetch;
saved("/api/items.json")
  .then((response) => response.json())
  .then(({ items }) => {
    document.body.append(Object.assign(document.createElement("h1"), { textContent: `${items.length} listed` }));
  });
