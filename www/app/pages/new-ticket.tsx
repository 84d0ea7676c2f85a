// A form, for the states of a write: pending, refused and invalid.
import { useMutation, useQuery } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { PRIORITIES, type Data, type Ticket } from "../../server/data.ts";
import { fetchJson, xhr } from "../api.ts";
import { Field, Heading, Loaded, Refusal } from "../parts.tsx";

export function NewTicket() {
  const [, navigate] = useLocation();
  const teams = useQuery({ queryKey: ["teams"], queryFn: async () => (await xhr.get<Data["teams"]>("/teams")).data });
  const { mutate, error, isPending } = useMutation({
    mutationFn: (form: FormData) =>
      fetchJson<Ticket>("/tickets", "POST", {
        ...Object.fromEntries(form),
        teamId: Number(form.get("teamId")) || null,
      }),
    onSuccess: ({ id }) => navigate(`/tickets/${id}`),
  });
  return (
    <>
      <Heading title="New ticket" />
      <form
        className="card padded stack sheet"
        onSubmit={(event) => {
          event.preventDefault();
          mutate(new FormData(event.currentTarget));
        }}
      >
        <Field label="Subject" name="subject" error={error}>
          {(props) => <input {...props} />}
        </Field>
        <Field label="What happened" name="description" error={error}>
          {(props) => <textarea {...props} rows={5} />}
        </Field>
        <Field label="Priority" name="priority" error={error}>
          {(props) => (
            <select {...props} className="priority" defaultValue="normal">
              {PRIORITIES.map((priority) => (
                <option key={priority}>{priority}</option>
              ))}
            </select>
          )}
        </Field>
        <Loaded query={teams} lines={1}>
          {(options) => (
            <Field label="Team" name="teamId" error={error}>
              {(props) => (
                <select {...props}>
                  <option value="">Unassigned</option>
                  {options.map(({ id, name }) => (
                    <option key={id} value={id}>
                      {name}
                    </option>
                  ))}
                </select>
              )}
            </Field>
          )}
        </Loaded>
        <Refusal error={error} />
        <button className="primary" disabled={isPending}>
          {isPending ? "Creating…" : "Create ticket"}
        </button>
      </form>
    </>
  );
}
