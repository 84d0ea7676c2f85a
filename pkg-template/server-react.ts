// What `/server` is under the `react-server` condition: the same, with the component.
import { createElement, type ReactNode, Suspense } from "react";
import { moment } from "./server/next.js";
import { accountsOf, currentScope, type Scope, scopes } from "./server/request-scope.js";

export * from "./server.js";

// Nothing says when the rest of a page has rendered. So the calls are looked at this often, until
// none is under way and nothing has changed, or until `loading` must have ended.
const LOOK_MS = 100;
const MOST_LOOKS = 150;

const templates = (accounts: string[]) =>
  accounts.map((account, key) => createElement("template", { key, "data-maple-server": account }));

interface Telling {
  scope: Scope;
  told: string[];
  looks: number;
}

/** What is known now, which gives way to what is known next. */
const soFar = (telling: Telling) =>
  createElement(Suspense, { fallback: templates(telling.told) }, createElement(Next, telling));

async function Next({ scope, told, looks }: Telling): Promise<ReactNode> {
  do {
    await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
    const now = accountsOf(scope);
    if (String(now) !== String(told) && looks < MOST_LOOKS) return soFar({ scope, told: now, looks: looks + 1 });
  } while (scope.pending && ++looks < MOST_LOOKS);
  scope.watched = false;
  return templates(told);
}

const Hole = () => new Promise<never>(() => {});

export function MapleServerCalls(): ReactNode {
  if (!scopes.preview) return null;
  const now = moment();
  if (now.leavesHoles) return createElement(Suspense, null, createElement(Hole));
  const scope = currentScope(now);
  // Of several in one render, the first tells all.
  if (!scope || scope.watched) return null;
  scope.watched = true;
  return soFar({ scope, told: accountsOf(scope), looks: 0 });
}
