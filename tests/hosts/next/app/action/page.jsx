import { api, items } from "../../api";

async function rewrite() {
  "use server";
  await api(items("action"), { method: "PUT", body: await (await api(items("action"))).text() });
}

export default function Page() {
  return <form action={rewrite} />;
}
