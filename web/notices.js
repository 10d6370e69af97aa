// Prints the licence notices of all that is built into a package: node notices.js PACKAGE TARGET

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * @typedef {object} Crate
 * @property {string} name
 * @property {string} version
 * @property {string | null} license
 * @property {string | null} source Null for the project's own.
 * @property {string} manifest_path
 */

const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** @param {string[]} words */
const cargo = (...words) =>
  execFileSync("cargo", [...words, "--locked"], { cwd: ROOT, maxBuffer: 1 << 26 }).toString();
/** @param {string} path */
const text = (path) => readFileSync(path, "utf8").replaceAll("\r", "").trimEnd();

const APACHE = text(join(ROOT, "LICENSE-APACHE"));

/**
 * Those that end up in the program, so neither macros nor what only tests and builds use.
 * @param {string} name
 * @param {string} target
 * @returns {Crate[]}
 */
function cratesIn(name, target) {
  const which = ["--package", name, "--target", target, "--edges", "normal,no-proc-macro"];
  const lines = cargo("tree", ...which, "--prefix", "none").split(/\r?\n/);
  const linked = new Set(lines.map((line) => line.split(" ", 2).join(" ")));
  /** @type {{ packages: Crate[] }} */
  const all = JSON.parse(cargo("metadata", "--format-version", "1", "--filter-platform", target));
  return all.packages.filter((own) => own.source && linked.has(`${own.name} v${own.version}`));
}

/**
 * The texts that a crate's licence asks to be passed on.
 * @param {Crate} crate
 */
function noticesOf(crate) {
  const folder = dirname(crate.manifest_path);
  let files = readdirSync(folder, { withFileTypes: true })
    .filter(
      (file) => file.isFile() && /^((un)?licen[cs]e|copying|copyright|notice)/i.test(file.name),
    )
    .map((file) => file.name);
  const choices = (crate.license ?? "").split(/ OR |\s*\/\s*/);
  // Where there is a choice, MIT is taken, as its text is a tenth as long as Apache's.
  if (choices.includes("MIT") && files.some((name) => /mit/i.test(name))) {
    files = files.filter((name) => !/apache/i.test(name));
  }
  if (files.length > 0) return files.sort().map((name) => text(join(folder, name)));
  // Unlike the others, Apache's text names no author, so any copy of it serves.
  if (choices.includes("Apache-2.0")) return [APACHE];
  throw new Error(`${crate.name} is under ${crate.license}, but comes with no text of it`);
}

/**
 * @param {string} name
 * @param {string} target
 */
function notices(name, target) {
  const users = new Map([[APACHE, ["Rust's standard library (MIT OR Apache-2.0)"]]]);
  for (const crate of cratesIn(name, target)) {
    for (const notice of noticesOf(crate)) {
      const user = `${crate.name} ${crate.version} (${crate.license})`;
      users.set(notice, [...(users.get(notice) ?? []), user]);
    }
  }
  const rule = "=".repeat(80);
  const parts = [...users].map(([notice, names]) => [rule, ...names, rule, notice].join("\n"));
  const opening = "battleodds is built with these libraries. Each notice follows those it is from.";
  return [opening, ...parts].join("\n\n");
}

const [name, target] = process.argv.slice(2);
console.log(notices(name, target));
