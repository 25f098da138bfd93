// What every browser test needs: Chromium, the built program, and projects to run it in.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const sourceDir = fileURLToPath(new URL("../..", import.meta.url));
export const bitkilnBinary = process.env.BITKILN ?? path.join(sourceDir, "build", "bitkiln");

/** The Chromium on PATH. `args` are further flags for it. */
export function launchChromium(args = []) {
  const executablePath = process.env.PATH.split(path.delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => path.join(folder, name)))
    .find((file) => fs.existsSync(file));
  if (!executablePath) throw new Error("the browser tests need chromium on PATH");
  return chromium.launch({ executablePath, args: ["--disable-quic", ...args] });
}

/** Opens `url`. `errors` gathers the page's exceptions, console errors and dialogs; `requests` all that it loads. */
export async function openPage(browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
  const errors = [];
  const requests = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("dialog", (dialog) => {
    errors.push(`dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(url);
  return { page, errors, requests };
}

/** An empty folder that is removed when the tests end. */
export function temporaryDir() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "bitkiln-"));
  process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Writes files, given by their path below `folder`. A value that is not a string is written as JSON. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
  }
}

/** Runs bitkiln in `folder`, and gives `{status, stdout, stderr}`. */
export function bitkiln(folder, ...args) {
  const result = spawnSync(bitkilnBinary, args, { cwd: folder, encoding: "utf8" });
  if (result.error) throw result.error;
  return result;
}
