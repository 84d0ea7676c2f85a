import type { FlagSource } from "../page/options.js";

/** A flag source that claims no request. */
export const noSource = (): FlagSource => ({
  name: "off",
  claims: () => false,
  read: () => [],
  write: () => undefined,
});
