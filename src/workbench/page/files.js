// What comes in as a file or a paste, and what goes out as a file or a link.

import { letters, pack } from "./address.js";
import { question, withoutFlags } from "./answers.js";
import { askInTurn, listener } from "./ask.js";
import { capital, h } from "./dom.js";
import { button, input, labelled } from "./fields.js";
import { takeStudy, toSave } from "./saved.js";
import { change, page, work } from "./store.js";

/** @param {string[]} notices */
function tell(notices) {
  page.notices = [...new Set([...page.notices, ...notices.map(capital)])].slice(-3);
  listener.redraw();
}

/** One byte past the library's limit is enough for it to refuse. @param {Blob} file */
async function bytesOf(file) {
  return new Uint8Array(await file.slice(0, (1 << 20) + 1).arrayBuffer());
}

/**
 * @param {string} name
 * @param {Blob} file
 */
function deliver(name, file) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The study is saved whatever is wrong with it, since it can be opened and put right later. */
export async function save() {
  const body = {
    study: toSave(),
    source: work.source,
    view: { at: ["sweep", work.view.question] },
  };
  const reply = await askInTurn("file", "save", JSON.stringify(body));
  if (!reply?.answer) return tell(reply?.faults.map(wasNotSaved("study.toml")) ?? []);
  deliver("study.toml", new Blob([reply.answer.text], { type: "text/plain" }));
  const [fault] = withoutFlags(reply.answer.faults);
  const mistake = fault
    ? ` It opens here just as it is, but the command line will not run it until this is put right: ${fault.message}`
    : "";
  tell([`The file study.toml is among your downloads.${mistake}`]);
}

/**
 * @param {string} name
 * @param {string} from The question whose answer it is part of.
 */
export async function download(name, from) {
  const path = `download/${name.replace(/\.png$/, ".svg")}`;
  const reply = await askInTurn("download", path, question({ from }));
  if (!reply?.file) return tell(reply?.faults.map(wasNotSaved(name)) ?? []);
  const file = name.endsWith(".png") ? await asPng(reply.file).catch(() => null) : reply.file;
  if (!file) return tell([`This browser could not draw ${name}. Save the SVG instead.`]);
  deliver(name, file);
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
    `The file ${name} was not saved, because of this: ${withoutFlags(fault.message)}`;
}

/** WebKit lets a page copy only within the click, so the clipboard is given a promise of the text. */
function copy(/** @type {Promise<string>} */ text) {
  if (!window.ClipboardItem) return text.then((own) => navigator.clipboard.writeText(own));
  const file = text.then((own) => new Blob([own], { type: "text/plain" }));
  return navigator.clipboard.write([new ClipboardItem({ "text/plain": file })]);
}

export async function share() {
  const link = pack(JSON.stringify(work)).then((hash) => location.href.split("#")[0] + hash);
  const isLocal =
    location.protocol === "file:" || /^(127\.0\.0\.1|localhost)$/.test(location.hostname);
  const elsewhere = isLocal
    ? " On another computer, paste the part from # onwards after the address of its workbench."
    : "";
  try {
    await copy(link);
    tell([`A link to this study is copied.${elsewhere}`]);
  } catch {
    tell([`The page's address is a link to this study: copy it from the address bar.${elsewhere}`]);
  }
}

/** A study, and the tables and roster that it names. @param {File[]} chosen */
export async function open(chosen) {
  const named = chosen.map(async (file) => [file.name, letters(await bytesOf(file))]);
  const files = Object.fromEntries(await Promise.all(named));
  const reply = await askInTurn("file", "open", JSON.stringify(files));
  if (!reply?.answer)
    return tell(reply?.faults.map((fault) => `Nothing was opened. ${fault.message}`) ?? []);
  change(() => {
    takeStudy(reply.answer);
    page.notices = reply.answer.notes.map(capital);
  });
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
 * @param {(name: string, read: any) => void} take
 */
export function bringer(kind, example, take) {
  const { pasted } = work.view;
  const { text = "", refusal } = pasted[kind] ?? {};
  const read = async (/** @type {Blob} */ file, name = "") => {
    const reply = await askInTurn("file", `read-${kind}`, await bytesOf(file));
    if (!reply) return;
    change(() => {
      const problem = reply.faults[0]?.message.replace(/^The \w+/, name || "What you pasted");
      const kept = work.view.pasted[kind]?.text ?? "";
      if (problem) return (work.view.pasted[kind] = { text: kept, refusal: problem });
      if (name && kept) work.view.pasted[kind] = { text: kept };
      else delete work.view.pasted[kind];
      page.notices.push(...reply.answer.notes.map(capital));
      // What follows from it is at the top of the tab.
      document.getElementById(`bring-${kind}`)?.removeAttribute("open");
      page.reveal = `#tab-${kind}`;
      return take(name.replace(/\.\w+$/, ""), reply.answer);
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
