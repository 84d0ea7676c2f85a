// The one object through which the overlay, tests and hosts reach the installed page module.
import type { Comparison, Recipe, ReportRow, Snapshot } from "./generated/types.js";
import type { MockOptions } from "./options.js";

/** Found at `globalThis[Symbol.for("@maple-kit/mock.installed")]`. */
export interface MockHandle {
  /** The recipe in force on this route. */
  current(): Recipe | undefined;
  /** What became of each call of the recipe. */
  report(): ReportRow[];
  /** Everything that the box and the banner show. */
  snapshot(): Snapshot;
  /** The latest answer before and after its state, for a row of `report()`. */
  comparison(row: number): Comparison | undefined;
  /** Calls `listener`, in a later task, when the snapshot may have changed. Returns the way to stop. */
  subscribe(listener: () => void): () => void;
  /** Keeps a recipe, given as an object or as JSON, for the tab and reloads into it. */
  apply(recipe: Recipe | string): void;
  /** Forgets the recipe and reloads. */
  turnOff(): void;
  /** Reloads with the short link that could not be loaded. */
  retry(): void;
  /** Lets the calls that `loading` holds go on: those with this key, or all. */
  release(key?: string): void;
  /** Answers a question about a write. */
  answer(question: number, send: boolean): void;
  /** Clears the snapshot's problems. */
  dismiss(): void;
  /** Changes the options given, from now on. */
  configure(options: MockOptions): void;
  /** Undoes the installation. */
  dispose(): void;
}
