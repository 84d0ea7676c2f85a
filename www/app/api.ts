// The app's four clients, and one reading of the four ways that they fail.
import { ApolloClient, CombinedGraphQLErrors, HttpLink, InMemoryCache, ServerError } from "@apollo/client";
import { createTRPCClient, httpBatchStreamLink, isTRPCClientError } from "@trpc/client";
import axios from "axios";
import superjson from "superjson";
import type { Router } from "../server/trpc.ts";

interface ErrorBody {
  errors?: Record<string, string[] | undefined>;
}

export interface Failure extends ErrorBody {
  /** Absent when no answer came at all. */
  status?: number;
}

class HttpError extends Error {
  constructor(readonly failure: Failure) {
    super(`HTTP ${failure.status}`);
  }
}

/** A REST call over `fetch`. */
export async function fetchJson<T>(path: string, method = "GET", body?: object): Promise<T> {
  const response = await fetch(`/api${path}`, {
    method,
    ...(body && { headers: { "content-type": "application/json" }, body: JSON.stringify(body) }),
  });
  const json: unknown = await response.json();
  if (!response.ok) throw new HttpError({ status: response.status, errors: (json as ErrorBody).errors });
  return json as T;
}

/** REST calls over `XMLHttpRequest`. */
export const xhr = axios.create({ baseURL: "/api" });

export const trpc = createTRPCClient<Router>({
  links: [httpBatchStreamLink({ url: "/api/trpc", transformer: superjson })],
});

export const apollo = new ApolloClient({ link: new HttpLink({ uri: "/graphql" }), cache: new InMemoryCache() });

const GRAPHQL_STATUS: Record<string, number> = {
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  BAD_USER_INPUT: 422,
  RATE_LIMITED: 429,
  TOO_MANY_REQUESTS: 429,
};

export function failureOf(error: Error): Failure {
  if (error instanceof HttpError) return error.failure;
  if (axios.isAxiosError<ErrorBody>(error))
    return { status: error.response?.status, errors: error.response?.data.errors };
  if (isTRPCClientError<Router>(error)) return { status: error.data?.httpStatus };
  if (ServerError.is(error)) return { status: error.statusCode };
  if (CombinedGraphQLErrors.is(error))
    return { status: GRAPHQL_STATUS[String(error.errors[0]?.extensions?.code)] ?? 500 };
  return {};
}
