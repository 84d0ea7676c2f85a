import { run } from "../wasm/server.js";
import type { ClassifierConnector } from "../route/plan-options.js";

export interface ClassifierContractOptions {
  name: string;
  create(): ClassifierUnderTest | Promise<ClassifierUnderTest>;
}

interface ClassifierUnderTest {
  connector: ClassifierConnector;
  cleanup?(): unknown;
}

/** Checks the shape of a classifier's plans. Rejects, naming each promise that it broke. */
export async function runClassifierContract({ name, create }: ClassifierContractOptions): Promise<void> {
  const made = await create();
  await run((server) => new server.Planners().contract(name, made.connector)).finally(() => made.cleanup?.());
}
