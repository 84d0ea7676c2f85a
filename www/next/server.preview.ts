import { withMockFlags } from "@maple-kit/mock/openfeature";
import { displayedIdentity, recordFlagUse, requestRecipe, withMockFetch } from "@maple-kit/mock/server";
import type { Provider } from "@openfeature/server-sdk";
import { headers } from "next/headers";
import { ROLES, type Session } from "./session";

const preview = true;
const recipe = () => requestRecipe(headers, { preview });

// Next may patch `fetch` after this module has run.
export const apiFetch = withMockFetch<typeof fetch>((input, init) => fetch(input, init), { preview, recipe });
export const flagProvider = (provider: Provider) => withMockFlags(provider, { recipe, onEvaluate: recordFlagUse });
export const shown = async (real: Session) => displayedIdentity(await headers(), real, { preview, roles: ROLES });
export { MapleServerCalls as ServerCalls } from "@maple-kit/mock/server";
