// /client in a production build: a client that has no state, and whose actions do nothing.
import type * as real from "../client.js";

const nothing = () => undefined;

export const readPlan: typeof real.readPlan = () => ({ calls: [], unnamed: false });

export const createMockClient: typeof real.createMockClient = () => ({
  start: () => nothing,
  getState: nothing,
  subscribe: () => nothing,
  open: nothing,
  close: nothing,
  toggle: nothing,
  escape: nothing,
  setFilter: nothing,
  plan: nothing,
  pick: nothing,
  step: nothing,
  modify: nothing,
  repeat: nothing,
  toggleDetails: nothing,
  unfold: nothing,
  showMore: nothing,
  search: nothing,
  setSearch: nothing,
  setRole: nothing,
  setPermission: nothing,
  setFlag: nothing,
  typeFlag: nothing,
  setEverywhere: nothing,
  apply: nothing,
  applyInPlace: nothing,
  turnOff: nothing,
  copyLink: nothing,
  copyRecipe: nothing,
  paste: nothing,
  showComments: nothing,
  setComment: nothing,
  attach: nothing,
  sendComment: nothing,
  resolve: nothing,
  replay: nothing,
  retry: nothing,
  release: nothing,
  answer: nothing,
  dismiss: nothing,
});
