// The app's side of a request row: each job asks for lists and gives the first one, parsed.
import { createTRPCUntypedClient, httpBatchLink, httpBatchStreamLink } from "@trpc/client";

function tenCalls(link) {
  const client = createTRPCUntypedClient({ links: [link({ url: "/api/trpc" })] });
  return async (size) =>
    (await Promise.all(Array.from({ length: 10 }, (_, index) => client.query(`list${index}`, size))))[0];
}

const fetchList = async (size) => (await fetch(`/api/list?size=${size}`)).json();

const JOBS = {
  fetch: fetchList,
  "100 at once": async (size) => (await Promise.all(Array.from({ length: 100 }, () => fetchList(size))))[0],
  async GraphQL(size) {
    const body = JSON.stringify({ query: "query List { items { id title } total }" });
    const init = { method: "POST", headers: { "content-type": "application/json" }, body };
    return (await (await fetch(`/graphql?size=${size}`, init)).json()).data;
  },
  XHR: (size) =>
    new Promise((resolve, reject) => {
      const xhr = new XMLHttpRequest();
      xhr.open("GET", `/api/list?size=${size}`);
      xhr.onload = () => resolve(JSON.parse(xhr.responseText));
      xhr.onerror = reject;
      xhr.send();
    }),
  "tRPC batch": tenCalls(httpBatchLink),
  "tRPC stream": tenCalls(httpBatchStreamLink),
};

/** The time that `count` jobs take one after another, and what the last one got. */
globalThis.repeat = async ([job, size, count]) => {
  const start = performance.now();
  let list;
  for (let done = 0; done < count; done++) list = await JOBS[job](size);
  // The peer starts to record an XHR only after the page has its answer.
  await new Promise((resolve) => setTimeout(resolve));
  await globalThis.recording;
  return { took: performance.now() - start, length: list.items.length, title: list.items[0].title };
};
