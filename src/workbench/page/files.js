// What comes in as a file or a paste, and what goes out as a file or a link.

import { letters, pack } from "./address.js";
import { question } from "./answers.js";
import { ask, form, listener } from "./ask.js";
import { capital, h } from "./dom.js";
import { button, input, labelled } from "./fields.js";
import { blankView, change, page, work } from "./store.js";
import { add } from "./study.js";

/** @param {string[]} notices */
function tell(notices) {
  page.notices = notices.map(capital);
  listener.redraw();
}

/** One byte past the library's limit is enough for it to refuse. @param {Blob} file */
async function bytesOf(file) {
  return new Uint8Array(await file.slice(0, (1 << 20) + 1).arrayBuffer());
}

/**
 * @param {string} name
 * @param {string} from The question whose answer it is part of.
 */
export async function download(name, from) {
  const reply = await ask(
    "file",
    `download/${name.replace(/\.png$/, ".svg")}`,
    question({
      from,
      source: work.source,
      ...(!from && { study: work.study, view: { at: work.view.at } }),
    }),
  );
  if (!reply?.file) return tell(reply?.faults.map(wasNotSaved(name)) ?? []);
  const file = name.endsWith(".png") ? await asPng(reply.file).catch(() => null) : reply.file;
  if (!file) return tell([`This browser could not draw ${name}. Save the SVG instead.`]);
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  tell([`The file ${name} is among your downloads.`]);
}

/**
 * A chart as a PNG, drawn by the browser, whose fonts have every script.
 * @param {Blob} svg
 * @returns {Promise<Blob | null>}
 */
async function asPng(svg) {
  const picture = new Image();
  picture.src = `data:image/svg+xml,${encodeURIComponent(await svg.text())}`;
  await picture.decode();
  // Safari refuses a canvas of more than about 16 million pixels.
  const scale = Math.min(2, Math.sqrt(16e6 / picture.width / picture.height));
  const size = { width: picture.width * scale, height: picture.height * scale };
  const canvas = Object.assign(document.createElement("canvas"), size);
  canvas.getContext("2d")?.drawImage(picture, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

/** @param {string} name */
function wasNotSaved(name) {
  return (/** @type {import("./ask.js").Fault} */ fault) =>
    `The file ${name} was not saved, because of this: ${fault.message}`;
}

export async function share() {
  const link = location.href.split("#")[0] + (await pack(JSON.stringify(work)));
  const isLocal =
    location.protocol === "file:" || /^(127\.0\.0\.1|localhost)$/.test(location.hostname);
  const elsewhere = isLocal
    ? " On another computer, paste the part from # onwards after the address of its workbench."
    : "";
  try {
    await navigator.clipboard.writeText(link);
    tell([`A link to this study is copied.${elsewhere}`]);
  } catch {
    tell([`The page's address is a link to this study: copy it from the address bar.${elsewhere}`]);
  }
}

/**
 * Puts a study in place of the present one.
 * @param {{study: any, source: string, notes: string[]}} opened
 */
export function takeStudy({ study, source, notes }) {
  Object.assign(work, { study, source, view: blankView() });
  if (study.sweep?.length) work.view.at = ["sweep", 0];
  else if (study.scenario?.length) work.view.at = ["scenario", 0];
  else add("sweep", { name: "my question", mechanic: form.games[0].mechanic });
  page.notices = notes.map(capital);
}

/** A study, and the tables and roster that it names. @param {File[]} chosen */
export async function open(chosen) {
  const named = chosen.map(async (file) => [file.name, letters(await bytesOf(file))]);
  const files = Object.fromEntries(await Promise.all(named));
  const reply = await ask("file", "open", JSON.stringify(files));
  if (reply?.answer) change(() => takeStudy(reply.answer));
  else tell(reply?.faults.map((fault) => `Nothing was opened. ${fault.message}`) ?? []);
}

/**
 * @param {string} id
 * @param {(files: File[]) => unknown} take
 * @param {Record<string, unknown>} props
 */
export function picker(id, take, props = {}) {
  const onchange = async (/** @type {any} */ { target }) => {
    if (target.files.length > 0) await take([...target.files]);
    target.value = "";
  };
  return h("input", { id, type: "file", onchange, ...props });
}

/**
 * A box to paste into, and a file to choose. Nothing changes until what they hold has been read.
 * @param {"table" | "units"} kind
 * @param {string} example
 * @param {(name: string, csv: string) => void} take
 */
export function bringer(kind, example, take) {
  const { pasted } = work.view;
  const { text = "", refusal } = pasted[kind] ?? {};
  const read = async (/** @type {Blob} */ file, name = "") => {
    const reply = await ask("file", `read-${kind}`, await bytesOf(file));
    if (!reply) return;
    change(() => {
      const problem = reply.faults[0]?.message.replace(/^The \w+/, name || "What you pasted");
      const kept = work.view.pasted[kind]?.text ?? "";
      if (problem) return (work.view.pasted[kind] = { text: kept, refusal: problem });
      if (name && kept) work.view.pasted[kind] = { text: kept };
      else delete work.view.pasted[kind];
      page.notices.push(...reply.answer.notes.map(capital));
      return take(name.replace(/\.\w+$/, ""), reply.answer.csv);
    });
  };
  const type = (/** @type {string} */ typed) => (pasted[kind] = { ...pasted[kind], text: typed });
  const box = input(`paste-${kind}`, text, type, { rows: 5, placeholder: example });
  const use = { id: `use-${kind}`, onclick: () => read(new Blob([text])) };
  return [
    labelled("Copy the cells from your spreadsheet, with their headings", box, "", refusal),
    h("p.buttons", {}, [
      h("button.primary", use, kind === "table" ? "Use this table" : "Use these units"),
      kind in pasted && button(`discard-${kind}`, "Clear", () => delete pasted[kind]),
    ]),
    labelled(
      "Or open a CSV, text, xlsx or ods file",
      picker(`file-${kind}`, ([file]) => read(file, file.name)),
    ),
  ];
}
