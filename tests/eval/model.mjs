// The package in an app that has the optional peer, so that the model loads as it does for a host.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { app } from "../server/support.mjs";
import { fromRoot } from "../support/paths.mjs";

export async function modelClassifier() {
  const folder = app({ "node_modules/@huggingface/.keep": "" }, ["tests/hosts/node_modules/@huggingface/transformers"]);
  const connectors = pathToFileURL(join(folder, "node_modules/@maple-kit/mock/pkg/connectors.js"));
  return (await import(connectors)).embeddingClassifier({ cacheDir: fromRoot("target/models") });
}
