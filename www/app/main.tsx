// The demo's entry. The first import is all that an app adds to use Maple Mock.
import "@maple-kit/mock/install";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { Shell } from "./shell.tsx";
import "./base.css";
import "./parts.css";

// Retries would keep a skeleton on screen for seconds before a mocked failure shows.
const queries = new QueryClient({ defaultOptions: { queries: { retry: false, refetchOnWindowFocus: false } } });

const root = document.getElementById("app");
if (!root) throw new Error("The page has no #app element");
createRoot(root).render(
  <QueryClientProvider client={queries}>
    <Shell />
  </QueryClientProvider>,
);
