// Makes one call, and writes what it came to in the form that the judge reads as a value.
"use strict";

const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const url = require("node:url");

const ROOT = path.dirname(__dirname);
const RESULT = path.resolve(".judge-result");
const DEEPEST = 100;
const { exit } = process;
/** @type {Record<string, unknown>} */
const shared = globalThis;

/** @typedef {(code: string) => unknown} Scope */

/** @type {(value: unknown, depth?: number) => string} */
function encode(value, depth = 0) {
  /** @type {(values: Iterable<unknown>) => string} */
  const items = (values) => `[${Array.from(values, (item) => encode(item, depth + 1)).join(", ")}]`;
  if (depth > DEEPEST) return 'object("...")';
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function" || typeof value === "symbol") return `object(${JSON.stringify(typeof value)})`;
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof Map) return `dict(${items(value)})`;
  if (value instanceof Set) return `set(${items(value)})`;
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return items(/** @type {unknown[]} */ (value));
  return `dict(${items(Object.entries(value))})`;
}

/**
 * Runs a file with no input and no output. What it defines before it fails can still be called.
 * @type {(name: string) => Promise<Scope | undefined>}
 */
async function load(name) {
  /** @type {Scope | undefined} */
  let scope;
  const address = url.pathToFileURL(path.join(ROOT, name)).href;
  const { readFileSync } = fs;
  const { write } = process.stdout;
  const stop = () => {
    throw new Error("the file is only loaded here");
  };
  // The files that this one loads register too, before or after it.
  shared.judgeScope = (/** @type {Scope} */ found) => {
    const caller = new Error().stack?.split("\n")[2] ?? "";
    if (caller.includes(`${path.normalize(`/${name}`)}:`) || caller.includes(`${address}:`)) scope = found;
  };
  Object.assign(process.stdout, { write: () => true });
  Object.assign(process, { exit: stop });
  /** @type {(file: fs.PathOrFileDescriptor, options?: BufferEncoding) => unknown} */
  const readNoInput = (file, options) => readFileSync(file === 0 || file === "/dev/stdin" ? os.devNull : file, options);
  Object.assign(fs, { readFileSync: readNoInput });
  try {
    const module = await import(address);
    const exported = { ...module, ...module.default };
    for (const key of Object.keys(exported)) shared[key] ??= exported[key];
  } catch (error) {
    console.error(error);
  }
  Object.assign(process.stdout, { write });
  Object.assign(process, { exit });
  Object.assign(fs, { readFileSync });
  return scope;
}

/**
 * Whether the call failed before any code of the student's ran, as for a missing function.
 * @type {(error: unknown) => boolean}
 */
function neverArrived(error) {
  const isOfEngine = error instanceof ReferenceError || error instanceof TypeError || error instanceof SyntaxError;
  const frame = isOfEngine ? error.stack?.split("\n").find((line) => line.trimStart().startsWith("at ")) : undefined;
  return frame?.includes("eval") ?? false;
}

/** @type {(error: unknown) => string[]} */
function kinds(error) {
  const names = error instanceof Error ? [error.name] : [];
  for (let kind = Object(error); (kind = Object.getPrototypeOf(kind)); ) names.push(kind.constructor.name);
  return names;
}

async function main() {
  /** @type {{modules: string[], calls: [string, string][]}} */
  const plan = JSON.parse(fs.readFileSync(path.join(__dirname, "calls.json"), "utf8"));
  const [setup, call] = plan.calls[Number(process.argv.pop())] ?? [];
  /** @type {Scope | undefined} */
  let scope;
  for (const name of plan.modules) {
    const loaded = await load(name);
    scope ??= loaded;
  }
  shared.judgeHasBegun = false;
  let result;
  try {
    const code = `(async () => { ${setup}\n; globalThis.judgeHasBegun = true; return (${call}\n); })()`;
    result = `returned ${encode(await (scope ?? eval)(code))}`;
  } catch (error) {
    console.error(error instanceof Error ? error.stack?.replace(/\n.*(judge[/\\]calls|node:).*/g, "") : error);
    if (!shared.judgeHasBegun || neverArrived(error)) exit(1);
    result = `raised ${kinds(error).join(" ")}`;
  }
  fs.writeFileSync(RESULT, result);
  // What the file left waiting, such as a reader of input, must not run now.
  exit(0);
}

main();
