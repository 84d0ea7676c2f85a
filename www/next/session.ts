export const ROLES = ["owner", "clerk"];

export interface Session {
  name: string;
  role: string;
}

/** A real app reads this from the request's cookies. */
export const readSession = async (): Promise<Session> => ({ name: "Robin", role: "owner" });
