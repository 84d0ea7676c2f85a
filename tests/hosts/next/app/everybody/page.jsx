import { api, count } from "../../api";

// Without the mock, Next would prerender this once for everybody.
export default async function Page() {
  return <output>{await count(api, "everybody", { cache: "force-cache" })}</output>;
}
