// Rewrites src/mask/gitleaks.rs from a copy of gitleaks' config/gitleaks.toml:
//   node scripts/key-shapes.mjs gitleaks.toml v8.30.1
// A regular expression engine is too large for the page, so each rule is reduced to the literal text that it opens
// with, and the length and alphabet of the rest. Rules with no such opening are left to the masker's names.
import { readFileSync, writeFileSync } from "node:fs";

/** The masker reads these formats itself, or they match commands, ids and public keys. */
const SKIPPED = /^(authress|curl|freemius|jwt$|kubernetes|microsoft-teams|nuget|private|sidekiq)|public-key|cookie/;
/** A shorter opening is too common in ordinary data. */
const SHORTEST_PREFIX = 3;
const MARKS = "_-.+/=~";
const LONGEST = 0xffff;

const TOKEN =
  /\(\?[a-z-]+\)|\((?:\?[a-z-]*:|\?P<\w+>)?|\[(?:\[:\w+:\]|\\.|[^\]])+\]|\\x..|\\.|\{\d+(?:,\d*)?\}\??|[*+?]\??|./g;
const ASCII = Array.from({ length: 95 }, (_, code) => String.fromCharCode(code + 32));

/** Alternatives, each a list of `{ set | group, least, most }`. */
function parse(tokens, flags = { anyCase: false }) {
  const branches = [[]];
  for (let token; (token = tokens.shift()) && token !== ")";) {
    const branch = branches.at(-1);
    const counted = /^\{(\d+)(,?)(\d*)/.exec(token);
    if (token === "|") branches.push([]);
    else if (token === "(?i)") flags.anyCase = true;
    else if (/^(\\[bz]|[$^]|\(\?.*\))$/.test(token)) continue;
    else if (token[0] === "(") {
      const anyCase = token === "(?i:" || (flags.anyCase && token !== "(?-i:");
      branch.push({ group: parse(tokens, { anyCase }), least: 1, most: 1 });
    } else if (counted) {
      const [, least, comma, most] = counted;
      Object.assign(branch.at(-1), { least: +least, most: comma ? +most || LONGEST : +least });
    } else if (/^[*+?]/.test(token)) {
      Object.assign(branch.at(-1), { least: +(token[0] === "+"), most: token[0] === "?" ? 1 : LONGEST });
    } else {
      // A bare dot in these rules is nearly always meant as a dot.
      const literal = /^(.|\\\W)$/.test(token) ? token.at(-1) : undefined;
      const matcher = !literal && new RegExp(token.replace("[:alnum:]", "a-zA-Z0-9"), flags.anyCase ? "i" : "");
      branch.push({ set: literal ? [literal] : ASCII.filter((mark) => matcher.test(mark)), least: 1, most: 1 });
    }
  }
  return branches;
}

function measure(items) {
  const sum = { least: 0, most: 0, set: [] };
  for (const { set, group, least, most } of items) {
    const each = group?.map(measure) ?? [{ least: 1, most: 1, set }];
    sum.least += least * Math.min(...each.map((one) => one.least));
    sum.most = Math.min(LONGEST, sum.most + most * Math.max(...each.map((one) => one.most)));
    sum.set.push(...each.flatMap((one) => one.set));
  }
  return sum;
}

/** Each literal opening of a list of items, with the measure of what follows it. */
function shapes(items, prefix = "") {
  const [first, ...rest] = items;
  if (first?.most === 1 && first.least === 0 && !prefix) return shapes(rest);
  if (first?.most === 1 && first.least === 1) {
    if (first.group) return first.group.flatMap((branch) => shapes([...branch, ...rest], prefix));
    if (first.set.length <= 2) return first.set.flatMap((mark) => shapes(rest, prefix + mark));
  }
  // A rule that is all literal names only how its key begins.
  return [first ? { prefix, ...measure(items) } : { prefix, least: 0, most: LONGEST, set: [..."+/="] }];
}

const [path, version] = process.argv.slice(2);
const rows = new Map();
for (const rule of readFileSync(path, "utf8").split("[[rules]]").slice(1)) {
  const [id, regex] = [/^id = "(.*)"/m, /^regex = '''(.*)'''/m].map((line) => line.exec(rule)?.[1]);
  // A rule that opens with up to fifty of anything looks for a vendor's name before an assignment.
  if (!regex || SKIPPED.test(id) || regex.includes("{0,50}?")) continue;
  // A last group that can match the end of the text only marks where the key stops.
  const key = regex.replace(/\(\?:[^()]*\|(\$|\\z)(\|\\b)?\)$/, "");
  for (const { prefix, least, most, set } of parse(key.match(TOKEN)).flatMap((branch) => shapes(branch))) {
    if (prefix.length < SHORTEST_PREFIX || !/^\w/.test(prefix)) continue;
    const held = rows.get(prefix) ?? { id, least, most, set: [] };
    rows.set(prefix, {
      id: held.id,
      least: Math.min(least, held.least),
      most: Math.max(most, held.most),
      set: [...set, ...held.set],
    });
  }
}

const lines = [...rows.keys()].sort().map((prefix) => {
  const { id, least, most, set } = rows.get(prefix);
  const marks = [...MARKS].filter((mark) => set.includes(mark)).join("");
  return `    Shape::new(${JSON.stringify(prefix)}, ${least}, ${most}, "${marks}"), // ${id}`;
});
writeFileSync(
  new URL("../src/mask/gitleaks.rs", import.meta.url),
  `//! The shapes of vendors' keys, from the rules of gitleaks ${version}. Written by scripts/key-shapes.mjs; do not edit.
//!
//! gitleaks is Copyright (c) 2019 Zachary Rice, under the MIT licence, whose text is in docs/secrets.md.

use super::keys::Shape;

/// In the order of their prefixes.
#[rustfmt::skip]
pub const SHAPES: &[Shape] = &[
${lines.join("\n")}
];
`,
);
