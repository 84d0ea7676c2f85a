// The one object through which the overlay, tests and hosts reach the installed page module.
import type { Comparison, Recipe, ReportRow, SeenCall, SeenFlag, Snapshot } from "../generated/types.js";
import type { IdentityRules, MockOptions, Shape } from "./options.js";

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
  /** The calls of every route of this tab, newest first. */
  calls(): (SeenCall & { route: string })[];
  /** A call's last real answer as JSON, with its secrets masked; nothing for one over 512 KB. */
  recorded(key: string): string | undefined;
  /** A call's shape, from the `shape` option or the route. */
  shape(key: string): Promise<Shape | undefined>;
  /** Every flag that the page has read or been offered. */
  flags(): SeenFlag[];
  /** The host's rules about who the reviewer is. The route is asked once. */
  identity(): Promise<IdentityRules | undefined>;
  /** The key of each write that reached the server while the page was shown as someone else. */
  writes(): string[];
  /** Calls `listener`, in a later task, when the snapshot may have changed. Returns the way to stop. */
  subscribe(listener: () => void): () => void;
  /** Keeps a recipe, given as an object or as JSON, for the tab and reloads into it unless told not to. */
  apply(recipe: Recipe | string, options?: { reload?: boolean }): void;
  /** Forgets the recipe and reloads unless told not to. */
  turnOff(options?: { reload?: boolean }): void;
  /** Reloads with the short link that could not be loaded. */
  retry(): void;
  /** Lets the calls that `loading` holds go on: those with this key, or all. */
  release(key?: string): void;
  /** Sends or blocks what waits on some questions, once unless told to `remember`; or says that it only reads. */
  answer(questions: number | number[], send: boolean | "reads", options?: { remember?: boolean }): void;
  /** Takes back a standing answer, by its `name`. */
  takeBack(name: string): void;
  /** Clears the snapshot's problems. */
  dismiss(): void;
  /** Tells the logger, or else the console. */
  warn(message: string): void;
  /** Changes the options given, from now on. */
  configure(options: MockOptions): void;
  /** Undoes the installation. */
  dispose(): void;
  /** Undoes an installation that is a `standIn`, and gives the options that the next one starts from. */
  standDown(): MockOptions | undefined;
}
