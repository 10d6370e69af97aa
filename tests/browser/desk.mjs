// A browser with the workbench open in it, a folder for its downloads, and the command line.
//
// BATTLEODDS names the binary, and WORKBENCH the page that web/build made. Without WORKBENCH, only
// the served page is tried. BROWSERS (chromium, firefox, webkit) and WIDTHS narrow a run, PATIENCE
// is the seconds that a step may take, and SHOTS is a folder for screenshots.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";

const require = createRequire(new URL("../../web/", import.meta.url));
const puppeteer = require("puppeteer-core");
const AXE = fs.readFileSync(require.resolve("axe-core/axe.min.js"), "utf8");
const { BATTLEODDS, WORKBENCH, BROWSERS, WIDTHS, SHOTS, PATH } = process.env;
const BINARY = resolve(BATTLEODDS ?? "target/release/battleodds");
export const PATIENCE = 1000 * Number(process.env.PATIENCE ?? 60);

/** Any two of a browser, a way of getting the page and a width come together in one of these. */
export const SETUPS = [
  { browser: "chromium", form: WORKBENCH ? "file" : "served", width: 1280 },
  { browser: "firefox", form: "served", width: 1280 },
  { browser: "firefox", form: "file", width: 390 },
  { browser: "chromium", form: "served", width: 390 },
].filter(
  ({ browser, form, width }) =>
    (WORKBENCH || form === "served") &&
    (BROWSERS ?? browser).includes(browser) &&
    (WIDTHS ?? `${width}`).includes(`${width}`),
);

export const WEBKIT_FORMS = ["served", WORKBENCH && "file"].filter(
  (form) => form && (BROWSERS ?? "webkit").includes("webkit"),
);

function onPath(...names) {
  const paths = names.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)));
  return paths.find(fs.existsSync) ?? assert.fail(`install ${names[0]}`);
}

function launch(browser, downloads) {
  if (browser === "firefox") {
    return puppeteer.launch({
      browser,
      executablePath: onPath("firefox-esr", "firefox"),
      extraPrefsFirefox: {
        "browser.download.dir": downloads,
        "browser.download.folderList": 2,
        "browser.download.alwaysOpenPanel": false,
        "browser.download.viewableInternally.enabledTypes": "",
      },
    });
  }
  return puppeteer.launch({
    executablePath: onPath("chromium"),
    downloadBehavior: { policy: "allow", downloadPath: downloads },
    // Chromium refuses to start its sandbox as root.
    args: ["--disable-component-update", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
  });
}

export class Desk {
  errors = [];
  requests = [];
  servers = [];

  /** @param {{browser?: string, form: string, width?: number}} setup */
  constructor(setup) {
    Object.assign(this, setup);
  }

  async open() {
    this.folder = fs.mkdtempSync(join(tmpdir(), "workbench-"));
    fs.mkdirSync(this.path("downloads"));
    this.address = this.form === "file" ? pathToFileURL(WORKBENCH).href : await this.serve();
    if (this.browser) this.program = await launch(this.browser, this.path("downloads"));
  }

  async serve(...study) {
    const stdio = ["ignore", "pipe", "ignore"];
    const server = spawn(BINARY, ["serve", "--port", "0", ...study], { cwd: this.folder, stdio });
    this.servers.push(server);
    return /http\S+/.exec(await once(server.stdout, "data"))[0];
  }

  async close() {
    for (const server of this.servers) server.kill();
    await this.program?.close();
    fs.rmSync(this.folder, { recursive: true });
  }

  /** Opens the page in a new tab, as someone who has never been there unless `isReturning`. */
  async visit(address = this.address, isReturning = false) {
    if (!isReturning) await this.page?.evaluate(() => localStorage.clear());
    await this.page?.close();
    this.page = await this.program.newPage();
    this.page.setDefaultTimeout(PATIENCE);
    this.page.on("pageerror", (error) => this.errors.push(error.message));
    this.page.on("request", (request) => this.requests.push(request.url()));
    await this.page.setViewport({ width: this.width, height: 844 });
    await this.page.goto(address);
    await this.settled();
  }

  async settled() {
    await this.page.waitForSelector("body:not(.busy) #strip");
  }

  /** Opens the folds around a control, as a user would have to. */
  async reach(selector) {
    const control = await this.page.waitForSelector(selector);
    await control.evaluate((own) => {
      for (let up = own.parentElement; up; up = up.parentElement)
        if (up.tagName === "DETAILS") up.open = true;
      own.scrollIntoView({ block: "nearest", inline: "nearest" });
    });
    return control;
  }

  async click(selector) {
    await (await this.reach(selector)).click();
    await this.settled();
  }

  /** Types over what is in a box. Text with tabs or lines in it is pasted. */
  async type(selector, text, waits = true) {
    const box = await this.reach(selector);
    await box.evaluate((own) => (own.focus(), own.select()));
    if (text === "") await this.page.keyboard.press("Backspace");
    else if (!/[\t\n]/.test(text)) await this.page.keyboard.type(text);
    else await this.page.evaluate((own) => document.execCommand("insertText", false, own), text);
    if (waits) await this.settled();
  }

  async choose(selector, value) {
    assert.deepEqual(await (await this.reach(selector)).select(value), [value]);
    await this.settled();
  }

  async upload(selector, ...paths) {
    const picker = await this.reach(selector);
    await picker.uploadFile(...paths);
    await this.page.waitForFunction((own) => own.value === "", {}, picker);
    await this.settled();
  }

  /** The table may be refused. */
  async pasteTable(text) {
    await this.click("#tab-table");
    await this.type("#paste-table", text);
    await this.click("#use-table");
    await this.says("#notices", "Your table");
  }

  async pasteUnits(text) {
    await this.click("#tab-units");
    await this.type("#paste-units", text);
    await this.click("#use-units");
    await this.page.waitForFunction(() => document.getElementById("paste-units").value === "");
    await this.settled();
  }

  /** Back, or with 1 Forward. */
  async go(step = -1) {
    await this.page.evaluate(
      (own) =>
        new Promise((arrived) => {
          addEventListener("popstate", () => setTimeout(arrived), { once: true });
          history.go(own);
        }),
      step,
    );
    await this.settled();
  }

  async reload() {
    await this.page.evaluate(() => (window.isLeaving = true));
    await this.page.reload();
    // That also returns when the old page rewrites its address.
    await this.page.waitForFunction(() => !window.isLeaving, { polling: 20 });
    await this.settled();
  }

  /** The page's next address, which follows an edit by a moment. */
  async addressAfter(older) {
    await this.page.waitForFunction((own) => location.href !== own, { polling: 20 }, older);
    return this.page.evaluate(() => location.href);
  }

  /** Firefox logs a damaged link's stream as an error, though the page has caught it. */
  forgiveDamagedLinks() {
    this.errors = this.errors.filter((error) => !error.includes("the ReadableStream"));
  }

  text(selector) {
    return this.page.$eval(selector, (own) => own.textContent);
  }

  value(selector) {
    return this.page.$eval(selector, (own) => own.value);
  }

  values(...selectors) {
    return Promise.all(selectors.map((selector) => this.value(selector)));
  }

  async count(selector) {
    return (await this.page.$$(selector)).length;
  }

  /** Waits for some words, which come after a file has been read. */
  async says(selector, words) {
    const has = (own, text) => document.querySelector(own)?.textContent.includes(text);
    await this.page.waitForFunction(has, {}, selector, words).catch(async () => {
      assert.fail(`${selector} lacks "${words}". The page says: ${await this.text("#strip")}`);
    });
    await this.settled();
  }

  /** Whether an element can be seen, with nothing over it. */
  isInSight(selector) {
    return this.page.$eval(selector, (own) => {
      const { left, top, width, height } = own.getBoundingClientRect();
      return own.contains(document.elementFromPoint(left + width / 2, top + height / 2));
    });
  }

  async isAbove(upper, lower) {
    const box = (selector) =>
      this.page.$eval(selector, (own) => own.getBoundingClientRect().toJSON());
    const [above, below] = [await box(upper), await box(lower)];
    return above.height > 0 && above.bottom <= below.top;
  }

  /** Saves a file of the page's, and moves it to the desk. */
  async download(name) {
    await this.click(name === "study.toml" ? "#save" : `[data-file="${name}"]`);
    await this.says("#notices", `${name} is among your downloads`);
    const isWhole = () =>
      String(fs.readdirSync(this.path("downloads"))) === name &&
      fs.statSync(this.path("downloads", name), { throwIfNoEntry: false })?.size > 0;
    for (let waited = 0; !isWhole(); waited += 50) {
      assert.ok(waited < PATIENCE, `${name} never arrived`);
      await sleep(50);
    }
    fs.renameSync(this.path("downloads", name), this.path(name));
    return this.read(name);
  }

  /** Checks that the page fits its window, and that axe finds nothing wrong with it. */
  async inspect(name) {
    if (SHOTS) {
      const path = join(SHOTS, `${name}-${this.browser}-${this.form}-${this.width}.png`);
      await this.page.screenshot({ path });
    }
    const overflowing = await this.page.$$eval("html, .bench, main, aside, .strip", (all) =>
      all.filter((own) => own.scrollWidth > own.clientWidth).map((own) => own.tagName),
    );
    assert.deepEqual(overflowing, [], name);
    await this.page.evaluate(AXE);
    const violations = await this.page.evaluate(async () => {
      // A chart is one image, and its colours are tested where they are chosen.
      const { violations: all } = await window.axe.run({ exclude: ["svg"] }, { preload: false });
      return all.map(({ id, nodes }) => `${id}: ${nodes[0].target} ${nodes[0].failureSummary}`);
    });
    assert.deepEqual(violations, [], name);
  }

  path(...names) {
    return join(this.folder, ...names);
  }

  read(name) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  command(...words) {
    return execFileSync(BINARY, words, { cwd: this.folder, encoding: "utf8", stdio: "pipe" });
  }

  /** Has LibreOffice open files and save them in another format, in a folder of that name. */
  convert(format, ...names) {
    const profile = `-env:UserInstallation=${pathToFileURL(this.path("office"))}`;
    // Commas, quotation marks and UTF-8. Without its import dialog, it ignores a byte order mark.
    const csv = "--infilter=CSV:44,34,76";
    const words = [
      profile,
      "--headless",
      csv,
      "--convert-to",
      format,
      "--outdir",
      format,
      ...names,
    ];
    execFileSync(onPath("soffice"), words, { cwd: this.folder, stdio: "pipe" });
  }
}
