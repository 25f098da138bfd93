// Errors in files, and what the seam, loop and hazard checks say of a background as it is shown.
import { api, faultOf } from "./api.js";
import { fill, h, newestOnly, sleep } from "./dom.js";

/** @import {Fault, Finding, Query} from "./api.js" */

/** A slider that is being dragged, or a key that is held, starts no check. */
const settleMilliseconds = 250;

/** @param {{line: number, text: string}[]} lines @param {number} [marked] */
function excerpt(lines, marked) {
  const row = (/** @type {typeof lines[0]} */ { line, text }) =>
    h("span", line === marked ? "marked" : "", h("i", "", `${line}`), text);
  return h("pre", "excerpt", ...lines.map(row));
}

/** @param {Fault} fault */
export function faultCard(fault) {
  const lines = fault.excerpt && excerpt(fault.excerpt, fault.line);
  return h("div", { className: "fault", role: "alert" }, h("p", "", fault.message), lines);
}

/** @param {Finding} finding */
function findingItem({ check, severity, layer, message, file, line, source }) {
  return h(
    "li",
    `finding ${severity}`,
    h("b", "", `${check} ${severity}`),
    layer && h("span", "remark", ` in layer ${layer}`),
    h("p", "", message),
    file && h("p", "remark", line ? `${file}:${line}` : file),
    source && excerpt([{ line: line ?? 0, text: source }]),
  );
}

/** @param {string[]} warnings */
export function warningList(warnings) {
  return h("ul", "findings", ...warnings.map((text) => h("li", "finding warning", h("p", "", text))));
}

export class Checks {
  verdict = h("p", { role: "status" });
  list = h("ul", "findings");
  /** @type {Query} */
  #query = {};

  /** @param {Query} query The case and its edits. */
  request(query) {
    if (query.id !== this.#query.id) fill(this.list);
    this.#query = query;
    this.#say("busy", "Checking seams and loop…");
    this.#run();
  }

  #run = newestOnly(async (isStale) => {
    await sleep(settleMilliseconds);
    if (isStale()) return;
    const findings = await api
      .check(this.#query)
      .catch((error) => /** @type {Finding[]} */ ([{ check: "check", severity: "error", ...faultOf(error) }]));
    if (isStale()) return;
    fill(this.list, ...findings.map(findingItem));
    const worst = ["error", "warning", "waived"].find((kind) => findings.some(({ severity }) => severity === kind));
    const checks = [...new Set(findings.map(({ check }) => check))].join(", ");
    this.#say(worst ?? "pass", worst ? `Found: ${checks}` : "Wraps and loops, with no hazard");
  });

  /** @param {string} tone @param {string} text */
  #say(tone, text) {
    this.verdict.className = `verdict ${tone}`;
    this.verdict.textContent = text;
  }
}
