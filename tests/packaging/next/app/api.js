// Like a client that keeps `fetch` as it loads.
export const saved = fetch;
