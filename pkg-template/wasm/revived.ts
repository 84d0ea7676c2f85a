// An object of the overlay module that outlives a trap: the next task makes it again, in a fresh instance.
import * as generated from "../generated/overlay.js";
import type { MockHandle } from "../page/handle.js";
import { Restartable } from "./restart.js";

/** After this many traps in so short a time, another try would only trap again. */
const MAX_TRAPS = 3;
const WITHIN_MS = 10_000;

export const loadPlanner = () => import("./planner.js");

export class Revived<T extends { free(): void }> {
  private alive: { module: Restartable<generated.Exports>; object: T } | undefined;
  private traps: number[] = [];
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly handle: MockHandle,
    private readonly create: (exports: generated.Exports) => T,
    /** Called after each trap, once the object has been made again or given up. */
    private readonly afterTrap: (isAlive: boolean) => void,
  ) {}

  /** Makes the object, unless it is there. Throws where WebAssembly is refused, and if making it traps. */
  start(): void {
    if (this.alive) return;
    const module = new Restartable(generated, (trap) => {
      this.alive = undefined;
      this.timer = setTimeout(() => this.revive(trap));
    });
    try {
      this.alive = { module, object: module.call(this.create) };
    } finally {
      clearTimeout(this.timer);
    }
  }

  /** Throws what Rust returned as an error. Gives nothing while there is no object, and after a trap. */
  use<R>(call: (object: T) => R): R | undefined {
    const { alive } = this;
    try {
      return alive?.module.call(() => call(alive.object));
    } catch (error) {
      if (this.alive === alive) throw error;
      return undefined;
    }
  }

  stop(): void {
    this.use((object) => object.free());
    this.alive = undefined;
    clearTimeout(this.timer);
  }

  private revive(trap: unknown): void {
    const now = performance.now();
    this.traps = [...this.traps.filter((time) => now - time < WITHIN_MS), now];
    try {
      if (this.traps.length < MAX_TRAPS) this.start();
    } catch (error) {
      trap = error;
    }
    this.handle.warn(`The box failed, and ${this.alive ? "started afresh" : "could not start again"}. ${String(trap)}`);
    this.afterTrap(this.alive !== undefined);
  }
}
