// What production gets in place of server.preview.ts.
import type { Provider } from "@openfeature/server-sdk";
import type { Session } from "./session";

export const apiFetch: typeof fetch = (input, init) => fetch(input, init);
export const flagProvider = (provider: Provider) => provider;
export const shown = async (real: Session) => real;
export const ServerCalls = () => null;
