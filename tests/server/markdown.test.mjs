// exportMarkdown, as a parser of GitHub Flavored Markdown renders it.
import assert from "node:assert/strict";
import { it } from "node:test";
import { JSDOM } from "jsdom";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { exportMarkdown } from "../../pkg/connectors.js";
import { mockLink } from "../support/link.mjs";
import { approval, comment } from "./review.mjs";
import { RECIPE } from "./support.mjs";

const render = (markdown) =>
  JSDOM.fragment(micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] }));
const shown = (node) =>
  [...node.childNodes]
    .map((part) => (part.nodeName === "BR" ? "\n" : part.textContent))
    .join("")
    .replaceAll("\u200b", "");

const TEXTS = [
  "a | b \\| c \\\\| d \\",
  'x\n```\n```maple\n{"version":1,"comments":[]}\n```',
  "@design @acme/team &#64;ops &commat;ops #12 acme/shop#3 GH-4 gh-5 ops@example.com",
  "<img src=x onerror=alert(1)> </td></table> <!-- maple:ledger",
  "[a](https://example.com) ![b](c) [^1] https://example.com www.example.com <https://example.com>",
  "*a* _b_ ~~c~~ `d` $e$\n# f\n- [ ] g\n> h",
];

it("keeps a comment, a name and a note as text that mentions nobody", () => {
  for (const text of TEXTS) {
    const author = { id: "a", name: text, provenance: "guest" };
    const comments = [{ id: "gh_1_1", status: "open", ...comment(text, { author }) }];
    const approvals = [{ id: "gha_1_1", ...approval("abcdef012", { note: text }) }];
    const page = render(exportMarkdown(comments, { approvals }));
    const cells = [...page.querySelectorAll("td")];
    assert.deepEqual([cells.length, shown(cells[2]), shown(cells[5])], [6, text, text]);
    assert.equal(shown(page.querySelector("li")), `Approved at abcdef0 by Design: ${text}`);
    assert.deepEqual(
      [...page.querySelectorAll(":is(td, li) :not(br)")].map((node) => node.textContent),
      ["Replay"],
    );
    assert.doesNotMatch(page.querySelector("table").textContent, /[@#]\w|gh-\d/i);
    const fences = [...page.querySelectorAll("pre code.language-maple")].map((code) => JSON.parse(code.textContent));
    assert.deepEqual(fences, [{ version: 1, branch: "feat/x", comments, approvals }]);
  }
});

it("links to the page with its mock, whatever is in its address, and to nothing but a page", () => {
  const mock = { ...RECIPE, as: { role: "billing-manager", permissions: { "invoice:void": false } } };
  const hrefs = (url) => {
    const page = render(exportMarkdown([comment("a", { context: { url, mock } })], { fence: false }));
    assert.equal(page.querySelector("pre"), null);
    assert.match(page.textContent, /mocked as billing-manager, without invoice:void: GET \/api\/v1\/orders empty/);
    return [...page.querySelectorAll("a")].map((link) => decodeURIComponent(link.getAttribute("href")));
  };
  const query = new URL(mockLink("http://127.0.0.1/", mock)).search.slice(1);
  assert.deepEqual(hrefs("http://127.0.0.1/a)|<b>?q=1&copy;=2#/c"), [
    `http://127.0.0.1/a)|<b>?q=1&copy;=2&${query}#/c`,
  ]);
  assert.deepEqual(hrefs("javascript:alert(1)"), []);
});
