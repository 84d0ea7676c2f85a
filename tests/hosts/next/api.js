import { requestRecipe, withMockFetch } from "@maple-kit/mock/server";
import { headers } from "next/headers";

export const wrap = (recipe) => withMockFetch((input, init) => fetch(input, init), { preview: true, recipe });
export const api = wrap(() => requestRecipe(headers, { preview: true }));
export const items = (query) => `${process.env.SERVICE}/items?${query}`;

export const count = async (fetch, query, init) => (await (await fetch(items(query), init)).json()).length;
