// The pieces that give every page the same loading, empty and failed states.
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { failureOf } from "./api.ts";

const EXPLANATIONS: Record<number, [title: string, advice: string]> = {
  401: ["Your session has ended", "Sign in again to carry on."],
  403: ["You don't have access", "Ask a workspace admin for permission."],
  404: ["We couldn't find that", "It may have been moved or deleted."],
  422: ["That wasn't accepted", "Check what you entered and try again."],
  429: ["Too many requests", "Wait a moment, then try again."],
};

function explain(error: Error): [title: string, advice: string] {
  const { status } = failureOf(error);
  if (status === undefined) return ["We can't reach the server", "Check your connection and try again."];
  return EXPLANATIONS[status] ?? ["Something went wrong", "The fault is on our side. Try again shortly."];
}

export function Heading({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="heading">
      <h1>{title}</h1>
      {children}
    </div>
  );
}

export function Blank({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="blank">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Badge({ value }: { value: string }) {
  return <span className={`badge ${value}`}>{value}</span>;
}

interface LoadedProps<T> {
  query: UseQueryResult<T>;
  /** How many skeleton lines stand in for the content. */
  lines: number;
  children: (data: T) => ReactNode;
}

/** A read's skeleton, its failure, or its content. */
export function Loaded<T>({ query, lines, children }: LoadedProps<T>) {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) {
    return (
      <div className="skeleton" role="progressbar" aria-label="Loading">
        {Array.from({ length: lines }, (_, line) => (
          <span key={line} />
        ))}
      </div>
    );
  }
  const [title, advice] = explain(query.error);
  return (
    <div className="blank failed">
      <strong>{title}</strong>
      {advice}
      <button onClick={() => void query.refetch()}>Try again</button>
    </div>
  );
}

/** Why the last action failed, if it did. */
export function Refusal({ error }: { error: Error | null }) {
  return <div aria-live="polite">{error && <p className="refusal">{explain(error).join(". ")}</p>}</div>;
}

interface FieldProps {
  label: string;
  name: string;
  error: Error | null;
  children: (props: { id: string; name: string; "aria-invalid": boolean; "aria-describedby": string }) => ReactNode;
}

/** A labelled control with what the server said against it. */
export function Field({ label, name, error, children }: FieldProps) {
  const complaint = error && failureOf(error).errors?.[name]?.[0];
  return (
    <div className="field">
      <label htmlFor={name}>{label}</label>
      {children({ id: name, name, "aria-invalid": Boolean(complaint), "aria-describedby": `${name}-complaint` })}
      <span id={`${name}-complaint`} className="complaint">
        {complaint}
      </span>
    </div>
  );
}
