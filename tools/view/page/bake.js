// Has the server bake a case, shows how far it is, and downloads the files. A bake goes on while other cases are shown.
import { api, faultOf, urlOf } from "./api.js";
import { fill, h, sleep } from "./dom.js";
import { choiceField } from "./fields.js";
import { faultCard, warningList } from "./findings.js";

/** @import {Bake, Case, Query} from "./api.js" */

const pollMilliseconds = 150;
/** Browsers drop downloads that start all at once. */
const downloadGapMilliseconds = 150;

export class Baking {
  status = h("div", "bake-status");
  button = h("button", "primary", "Bake");
  /** @type {string | undefined} */
  #layout;

  /**
   * Points the button at a case, and gives the choices that go with it.
   * @param {Case} subject @param {() => Query} query The case and its edits, at the time of asking.
   */
  fields({ passes }, query) {
    /** @type {number | undefined} */
    let size;
    const declared = passes?.sizes ?? [];
    /** @type {[number | undefined, string][]} */
    const sizes = [
      [undefined, declared.join(", ")],
      ...declared.map((each) => /** @type {[number, string]} */ ([each, `${each}`])),
    ];
    /** @type {[string | undefined, string][]} */
    const layouts = [
      [undefined, "usual"],
      ["sheet", "sheet"],
      ["pages", "pages"],
      ["frames", "frames"],
    ];
    this.button.onclick = () => this.#bake({ ...query(), size, layout: this.#layout });
    return [
      declared.length > 1 && choiceField("Sizes", sizes, size, (chosen) => (size = chosen)),
      choiceField("Layout", layouts, this.#layout, (chosen) => (this.#layout = chosen)),
    ];
  }

  /** @param {Query} query */
  async #bake(query) {
    const progress = h("progress", { ariaLabel: `Baking ${query.id}` });
    const cancel = h("button", { onclick: api.cancelBake }, "Cancel");
    this.button.disabled = true;
    try {
      let bake = await api.startBake(query);
      const { number } = bake;
      fill(this.status, h("div", "progress", progress, cancel));
      while (bake.state === "baking") {
        progress.value = bake.pixelsDone / bake.pixels;
        await sleep(pollMilliseconds);
        bake = await api.bakeStatus();
        if (bake.number !== number) throw new Error("another page's bake has replaced this one");
      }
      await this.#deliver(bake);
    } catch (error) {
      fill(this.status, faultCard(faultOf(error)));
    }
    this.button.disabled = false;
  }

  /** @param {Bake} bake */
  async #deliver({ state, files, messages }) {
    if (state === "failed") throw new Error(messages.join("\n"));
    if (state === "cancelled") return fill(this.status, h("p", "remark", "The bake was cancelled."));
    const links = files.map((name) => h("a", { href: urlOf("baked", { name }), download: name }, name));
    fill(this.status, h("div", "files", ...links), warningList(messages));
    for (const link of links) {
      link.click();
      await sleep(downloadGapMilliseconds);
    }
  }
}
