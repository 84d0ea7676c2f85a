// /react in a production build.
import type * as real from "../react.js";

export const useMock: typeof real.useMock = () => undefined;
export const MapleMock: typeof real.MapleMock = () => null;
