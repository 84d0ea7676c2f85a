import { recordFlagUse, withFlagUse } from "@maple-kit/mock/server";
import { api, items } from "../../api";

export const GET = withFlagUse(() => (recordFlagUse("sale"), api(items("handler"))), { preview: true });

export async function POST() {
  return api(items("handler"), { method: "PUT", body: await (await api(items("handler"))).text() });
}
