export const sweepTerminal = {};
