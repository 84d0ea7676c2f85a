import { requestRecipe, withMockFetch } from "@maple-kit/mock/server";
import { workUnitAsyncStorage } from "next/dist/server/app-render/work-unit-async-storage.external";
import { headers } from "next/headers";

const nextStorage = process.env.LEND_STORAGE ? workUnitAsyncStorage : undefined;

export const wrap = (recipe) =>
  withMockFetch((input, init) => fetch(input, init), { preview: true, recipe, nextStorage });
export const api = wrap(() => requestRecipe(headers, { preview: true }));
export const items = (query) => `${process.env.SERVICE}/items?${query}`;

export const count = async (fetch, query, init) => (await (await fetch(items(query), init)).json()).length;
