import { requestRecipe } from "@maple-kit/mock/server";
import { unstable_cache } from "next/cache";
import { headers } from "next/headers";
import { api, count, wrap } from "../../api";

async function useCache(recipe) {
  "use cache";
  return count(recipe ? wrap(recipe) : api, "use-cache");
}

export default async function Page() {
  // A recipe that is already at hand needs no `headers()`, which Next would refuse in a cache's scope.
  const recipe = requestRecipe(await headers(), { preview: true });
  const counts = {
    live: await count(api, "live"),
    forced: await count(api, "forced", { cache: "force-cache" }),
    unstable: await unstable_cache(() => count(api, "unstable"), ["asked"])(),
    unstableAtHand: await unstable_cache(() => count(wrap(recipe), "unstable"), ["at hand"])(),
    useCache: await useCache(),
    useCacheAtHand: await useCache(recipe),
    global: await count(fetch, "via=global", { cache: "force-cache" }),
  };
  return <output>{new URLSearchParams(counts).toString().replaceAll("&", " ")}</output>;
}
