// A built React Router app, whose own client reads what each state makes of its server's answers.
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { createRequestListener } from "@react-router/node";
import express from "express";
import { build, SCRIPT, SHED, testClicks, testTools, visitor } from "./framework.mjs";
import { listen } from "./support.mjs";

const cwd = await build("@react-router/dev/bin.js", {
  "package.json": '{"type":"module","dependencies":{"@react-router/node":"*","isbot":"*"}}',
  "vite.config.js": `
    import { reactRouter } from "@react-router/dev/vite";
    export default { plugins: [reactRouter()], build: { minify: false } };`,
  "public/script.js": SCRIPT,
  "public/favicon.ico": "",
  "app/shed.js": SHED,
  "app/routes.js": `export default [
    { index: true, file: "home.jsx" }, { path: "tools", file: "tools.jsx" }, { path: "tools/:id", file: "tool.jsx" }];`,
  "app/root.jsx": `
    import { useEffect } from "react";
    import { Outlet, Scripts } from "react-router";
    export const Layout = ({ children }) => (
      <html><head><script src="/script.js" /></head><body><main>{children}</main><Scripts /></body></html>
    );
    export const ErrorBoundary = ({ error }) => <p>Failed: {error.status}</p>;
    export default function App() {
      useEffect(() => void (globalThis.hydrated = true));
      return <Outlet />;
    }`,
  "app/home.jsx": `
    import { Form, Link } from "react-router";
    import { tools } from "./shed.js";
    export const action = () => ({ tools });
    export default ({ actionData }) => (
      <Form method="post"><Link to="/tools">Tools</Link><button>Find</button>Found {actionData?.tools.length}</Form>
    );`,
  "app/tools.jsx": `
    import { Suspense, use } from "react";
    import { Link } from "react-router";
    import { later, tools } from "./shed.js";
    export const loader = () => ({ tools: tools.map((tool) => ({ ...tool, stock: later(3) })), loans: later(tools) });
    const Tools = ({ tools, loans }) => (
      <>
        {tools.map(({ id, title, bought, stock }) => (
          <li key={id}><Link to={"/tools/" + id}>{title}</Link> {bought.getUTCFullYear()} x{use(stock)}</li>
        ))}
        <p>{use(loans).length} loans</p>
      </>
    );
    export default ({ loaderData }) => <Suspense><Tools {...loaderData} /></Suspense>;`,
  "app/tool.jsx": `
    import { tools } from "./shed.js";
    export const loader = ({ params }) => tools.find(({ id }) => id == params.id);
    export default ({ loaderData }) => <p>{loaderData.title} is {loaderData.id}</p>;`,
});
const server = createRequestListener({ build: await import(pathToFileURL(join(cwd, "build/server/index.js"))) });
const open = await visitor(await listen({ after }, express().use(express.static(join(cwd, "build/client")), server)));

testTools(open, "GET /tools.data");
testClicks(open, [
  ["GET /tools.data", "forbidden", "Tools", "Failed: 403"],
  ["POST /_root.data", "one", "Find", "Found 1"],
  ["POST /_root.data", "error", "Find", "Failed: 500"],
]);
