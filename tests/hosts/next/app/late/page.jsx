import { MapleServerCalls } from "@maple-kit/mock/server";
import { connection } from "next/server";
import { api, count } from "../../api";

export default async function Page() {
  await connection();
  await count(api, "early");
  await new Promise((resolve) => setTimeout(resolve, 600));
  await api(`${process.env.SERVICE}/late`);
  return <MapleServerCalls />;
}
