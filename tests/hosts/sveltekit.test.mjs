// A built SvelteKit app, whose own client reads what each state makes of its server's answers.
import { join } from "node:path";
import { after } from "node:test";
import { build, MODULES, SCRIPT, SHED, testClicks, testTools, visitor } from "./framework.mjs";
import { freePorts, start } from "./support.mjs";

const VITE = "vite/bin/vite.js";
const cwd = await build(VITE, {
  "vite.config.js": `import { sveltekit } from "@sveltejs/kit/vite"; export default { plugins: [sveltekit()] };`,
  "svelte.config.js": "export default {};",
  "static/script.js": SCRIPT,
  "src/app.html": `<!doctype html><head><script src="/script.js"></script>%sveltekit.head%</head><main>%sveltekit.body%</main>`,
  "src/lib/shed.js": SHED,
  "src/routes/+error.svelte": `<script>import { page } from "$app/state";</script>Failed: {page.error.message}`,
  "src/routes/+page.server.js": `
    import { tools } from "$lib/shed.js";
    export const actions = { default: () => ({ tools }) };`,
  "src/routes/+page.svelte": `
    <script>
      import { enhance } from "$app/forms";
      let { form } = $props();
      $effect(() => void (globalThis.hydrated = true));
    </script>
    <a href="/tools">Tools</a>
    <form method="POST" use:enhance><input name="title" /><button>Find</button></form>
    {#if form?.tools}<p>Found {form.tools.length}</p>{/if}
    {#if form?.errors}<p>Title: {form.errors.title[0]}</p>{/if}`,
  "src/routes/tools/+page.server.js": `
    import { later, tools } from "$lib/shed.js";
    export const load = () => ({ tools: tools.map((tool) => ({ ...tool, stock: later(3) })), loans: later(tools) });`,
  "src/routes/tools/+page.svelte": `
    <script>let { data } = $props();</script>
    {#each data.tools as tool (tool.id)}
      <li>
        <a href="/tools/{tool.id}">{tool.title}</a> {tool.bought.getUTCFullYear()} {#await tool.stock then n}x{n}{/await}
      </li>
    {/each}
    {#await data.loans then loans}<p>{loans.length} loans</p>{/await}`,
  "src/routes/tools/[id]/+page.server.js": `
    import { tools } from "$lib/shed.js";
    export const load = ({ params }) => ({ tool: tools.find(({ id }) => id == params.id) });`,
  "src/routes/tools/[id]/+page.svelte": `<script>let { data } = $props();</script>{data.tool.title} is {data.tool.id}`,
});
const [port] = await freePorts(1);
const origin = `http://127.0.0.1:${port}`;
const preview = [join(MODULES, VITE), "preview", "--host", "127.0.0.1", "--port", port];
after(await start(process.execPath, preview, { cwd }, () => fetch(origin)));
const open = await visitor(origin);
const TOOLS = "GET /tools/__data.json";

testTools(open, TOOLS);
testClicks(open, [
  [TOOLS, "forbidden", "Tools", "Failed: Forbidden"],
  ["POST /", "one", "Find", "Found 1"],
  ["POST /", "error", "Find", "Failed: Internal Server Error"],
  ["POST /", "invalid", "Find", "Title: This value is not valid."],
]);
