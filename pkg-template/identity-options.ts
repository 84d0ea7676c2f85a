export type IdentityOptions = object;
