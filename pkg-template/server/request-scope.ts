// What is known of the request that is being served. A bundler may make several copies of this
// file for one server, so that is plain data on `globalThis`.
/// <reference types="node" />
import { AsyncLocalStorage } from "node:async_hooks";
import { guard } from "../wasm/server.js";
import type { Recipe } from "../generated/types.js";
import { moment } from "./next.js";

export class Scope {
  /** Whether anything has been told `preview: true` for it. Until then, the page is told nothing. */
  preview = false;
  /** Whether any helper has found a recipe for it. */
  hasRecipe = false;
  /** What `requestRecipe` gave, if it was asked. */
  recipe?: Recipe | null;
  readonly flags = new Set<string>();
  /** The account of each wrapped `fetch` that it has used. */
  readonly accounts: (() => string | undefined)[] = [];
  /** How many of its calls are under way. */
  pending = 0;
  /** Whether any of them was given mocked data. */
  changed = false;
  /** When their `loading` ends, by `performance.now()`. */
  holdsUntil?: number;
  /** Whether a `<MapleServerCalls />` is waiting on them. */
  watched = false;
  /** Called when its response's headers should change. */
  onChange?: () => void;
}

const fresh = () => ({ storage: new AsyncLocalStorage<Scope>(), ofNext: new WeakMap<object, Scope>(), preview: false });
const global = globalThis as { [key: symbol]: ReturnType<typeof fresh> | undefined };

/** `preview` is whether any request has had a preview's helpers. */
export const scopes = (global[Symbol.for("@maple-kit/mock.scopes")] ??= fresh());

/** The scope that `withFlagUse` opened, or else Next's request's. What fills a cache is no request's. */
export function currentScope({ place, request } = moment()): Scope | undefined {
  if (place === "cache" || place === "prerender") return undefined;
  const opened = scopes.storage.getStore();
  if (opened || !request) return opened;
  return scopes.ofNext.get(request) ?? scopes.ofNext.set(request, new Scope()).get(request);
}

/** What the page is told of a request so far, as the value of one `<template>` each. */
export function accountsOf(scope: Scope | undefined): string[] {
  if (!scope?.preview) return [];
  const layers = guard((server) => server.layersAccount([...scope.flags], scope.recipe));
  return [layers, ...scope.accounts.map((account) => account())].filter((account) => account !== undefined);
}
