// The store contract, and connectors that keep everything in memory.
import { guard, run } from "../wasm/server.js";
import type { FullMedia, FullStore, GateConnector, GateVerdict, StoreConnector } from "../connectors/types.js";
import { builtIn } from "../connectors/store.js";

export interface StoreContractOptions {
  name: string;
  /** Called for each promise, with the two branches that it will use. */
  create(trial: { branches: [string, string] }): StoreUnderTest | Promise<StoreUnderTest>;
  /** How long a write may take to show, for a backend that lags. */
  eventualConsistencyMs?: number;
}

interface StoreUnderTest {
  connector: StoreConnector;
  cleanup?(): unknown;
}

/** Gives the promises that a store kept. Rejects, naming each one that it broke. */
export const runStoreContract = (options: StoreContractOptions): Promise<string[]> =>
  run((server) => server.storeContract(options));

/** `heads` has each branch's commit. */
export const memoryStore = (options: { heads?: Record<string, string> } = {}): FullStore =>
  builtIn("memory", "memoryStore", options, new Map());

export function memoryMedia(): FullMedia {
  const urls = new Map<string, string>();
  return {
    name: "memory",
    async putBlob(blob) {
      const key = crypto.randomUUID();
      urls.set(
        key,
        guard((server) => server.dataUrl(blob)),
      );
      return { connector: "memory", key, contentType: blob.contentType };
    },
    getUrl: async ({ key }) => urls.get(key) ?? Promise.reject(new RangeError(`no blob has the key ${key}`)),
    remove: async ({ key }) => void urls.delete(key),
  };
}

export function memoryGate(): Required<GateConnector> {
  const verdicts = new Map<string, GateVerdict>();
  return {
    name: "memory",
    publish: async ({ sha, verdict }) => void verdicts.set(sha, verdict),
    read: async ({ sha }) => verdicts.get(sha),
  };
}
