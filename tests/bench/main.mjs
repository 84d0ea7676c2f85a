// Runs the rows named, or all of them, and prints Markdown. Exits with 1 if a "must" is missed.
import { cpus } from "node:os";
import { command } from "./command.mjs";
import { comments } from "./comments.mjs";
import { plan } from "./plan.mjs";
import { crowd, graphql, mocked, trpc, unmocked } from "./requests.mjs";
import { serverFetch } from "./server-fetch.mjs";
import { shapes } from "./shapes.mjs";
import { openStage } from "./stage.mjs";
import { box, firstAnswer, install, size } from "./startup.mjs";
import { sweep } from "./sweep.mjs";
import { reshape, tenTimes, unusual } from "./transforms.mjs";

const ROWS = {
  unmocked,
  reshape,
  unusual,
  mocked,
  trpc,
  graphql,
  crowd,
  "ten-times": tenTimes,
  size,
  install,
  "first-answer": firstAnswer,
  box,
  shapes,
  plan,
  comments,
  command,
  "server-fetch": serverFetch,
  sweep,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ROWS);
for (const name of names.filter((name) => !Object.hasOwn(ROWS, name))) {
  console.error(`There is no row "${name}". The rows are: ${Object.keys(ROWS).join(", ")}.`);
  process.exit(2);
}

function table(lines) {
  const head = Object.keys(lines[0]);
  return [head, head.map(() => "---"), ...lines.map(Object.values)]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}

const verdict = (target) => (target ? `${target[0]}: ${target[1] ? "met" : "**missed**"}` : "");

const stage = await openStage();
const figures = [];
try {
  console.log(`${stage.version}, ${cpus().length} cores of ${cpus()[0].model}\n`);
  for (const name of names) {
    console.error(`==> ${name}`);
    const row = await ROWS[name](stage);
    figures.push(...row.figures);
    for (const cases of row.tables ?? []) console.log(`${table(cases)}\n`);
  }
} finally {
  await stage.close();
}
console.log(
  table(
    figures.map(({ name, value, must, aim }) => ({
      Figure: name,
      Measured: value,
      Must: verdict(must),
      Aim: verdict(aim),
    })),
  ),
);
process.exitCode = figures.every(({ must }) => !must || must[1]) ? 0 : 1;
