// Every case as a card, under a search and filters. A thumbnail is asked for only when its card comes into view.
import { api, faultOf } from "./api.js";
import { fill, h } from "./dom.js";
import { faultCard } from "./findings.js";

/**
 * @import {Catalog, Entry} from "./api.js"
 * @typedef {{entry: Entry, element: HTMLAnchorElement, image: HTMLImageElement}} Card
 */

/** A browser has six connections, and opening a case must not wait behind thumbnails. */
const thumbnailsAtOnce = 3;

/** @param {string} kind */
const headingOf = (kind) => (kind.endsWith("s") ? kind : `${kind}s`);

/** The filter that an entry falls under: backgrounds are many, so they go by category. @param {Entry} entry */
const groupOf = ({ kind, category }) => (kind === "background" && category) || headingOf(kind);

/** @param {string} text */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

export class Gallery {
  search = h("input", { type: "search", placeholder: "Search", ariaLabel: "Search", oninput: () => this.#filter() });
  #filters = h("nav", { className: "filters", ariaLabel: "Filters" });
  #errors = h("div", "errors");
  #sections = h("div", "");
  #nothing = h("p", "nothing");
  element = h("main", "gallery", this.#filters, this.#errors, this.#sections, this.#nothing);

  /** @type {Map<string, Card>} */
  #cards = new Map();
  /** @type {string | undefined} */
  #group;
  /** Cards in view that have no thumbnail. @type {Set<Card>} */
  #wanted = new Set();
  #fetching = 0;
  #observer = new IntersectionObserver((changes) => this.#notice(changes), { rootMargin: "200px" });

  constructor() {
    this.element.onkeydown = (event) => this.#moveFocus(event);
    this.search.onkeydown = (event) => {
      if (event.key === "Enter") this.#shown()[0]?.click();
      else if (event.key === "ArrowDown") this.#shown()[0]?.focus();
      else return;
      event.preventDefault();
    };
  }

  /** @param {Catalog} catalog */
  update({ cases, errors }) {
    this.#cards = new Map(cases.map((entry) => [entry.id, this.#cardFor(entry)]));
    const sections = [...new Set(cases.map(({ kind }) => kind))].map((kind) => {
      const cards = [...this.#cards.values()].filter(({ entry }) => entry.kind === kind);
      const grid = h("div", `cards ${kind}`, ...cards.map(({ element }) => element));
      return h("section", "", h("h2", "", headingOf(kind)), grid);
    });
    fill(this.#sections, ...sections);
    fill(this.#errors, ...errors.map(faultCard));
    const categories = cases.filter(({ kind }) => kind === "background").map(groupOf);
    const groups = [...new Set([...categories.sort(), ...cases.map(groupOf)])];
    if (this.#group && !groups.includes(this.#group)) this.#group = undefined;
    fill(this.#filters, ...[undefined, ...groups].map((group) => this.#filterButton(group)));
    this.#filter();
  }

  /** @param {string} id */
  focus(id) {
    this.#cards.get(id)?.element.focus();
  }

  /** @param {string | undefined} group */
  #filterButton(group) {
    const count = [...this.#cards.values()].filter(({ entry }) => !group || groupOf(entry) === group).length;
    const button = h("button", { ariaPressed: `${group === this.#group}` }, group ?? "all", h("small", "", `${count}`));
    button.onclick = () => {
      this.#group = group;
      for (const other of this.#filters.children) other.ariaPressed = `${other === button}`;
      this.#filter();
    };
    return button;
  }

  /** A changed case keeps its old thumbnail until the new one is here. @param {Entry} entry @returns {Card} */
  #cardFor(entry) {
    const old = this.#cards.get(entry.id);
    if (old && JSON.stringify(old.entry) === JSON.stringify(entry)) return old;
    const image = old?.image ?? h("img", { alt: "" });
    const element = h(
      "a",
      { className: "card", href: `?id=${encodeURIComponent(entry.id).replace("%2F", "/")}` },
      h("span", "thumbnail", image),
      h("b", { title: entry.name }, entry.name),
      h("small", "", entry.category || entry.id),
    );
    element.dataset.id = entry.id;
    if (old) {
      this.#observer.unobserve(old.element);
      this.#wanted.delete(old);
    }
    if (entry.error) markBroken(element, entry.error.message);
    else this.#observer.observe(element);
    return { entry, element, image };
  }

  #filter() {
    const words = folded(this.search.value).split(/\s+/);
    for (const { entry, element } of this.#cards.values()) {
      const text = folded(`${entry.id} ${entry.name} ${entry.category}`);
      const isInGroup = !this.#group || groupOf(entry) === this.#group;
      element.hidden = !isInGroup || !words.every((word) => text.includes(word));
    }
    this.#nothing.hidden = this.#shown().length > 0;
    this.#nothing.textContent =
      this.#cards.size > 0
        ? "No case matches."
        : "This project has no cases. One that is saved in catalog/ appears here.";
  }

  #shown() {
    return [...this.#cards.values()].map(({ element }) => element).filter((element) => !element.hidden);
  }

  /** @param {KeyboardEvent} event */
  #moveFocus(event) {
    const shown = this.#shown();
    const index = shown.findIndex((element) => element === event.target);
    if (index < 0 || event.altKey) return;
    const { offsetLeft: x, offsetTop: y } = shown[index];
    /** Sections have cards of different widths. @param {HTMLElement[]} cards The nearest first. */
    const inNextRow = (cards) => {
      const row = cards.filter(({ offsetTop }) => offsetTop !== y);
      const distance = (/** @type {HTMLElement} */ card) => Math.abs(card.offsetLeft - x);
      return row.filter(({ offsetTop }) => offsetTop === row[0].offsetTop).sort((a, b) => distance(a) - distance(b))[0];
    };
    /** @type {Record<string, HTMLElement | undefined>} */
    const neighbours = {
      ArrowLeft: shown[index - 1],
      ArrowRight: shown[index + 1],
      ArrowUp: inNextRow(shown.slice(0, index).reverse()) ?? this.search,
      ArrowDown: inNextRow(shown.slice(index + 1)),
    };
    if (!neighbours[event.key]) return;
    neighbours[event.key]?.focus();
    event.preventDefault();
  }

  /** @param {IntersectionObserverEntry[]} changes */
  #notice(changes) {
    for (const { target, isIntersecting } of changes) {
      const card = this.#cards.get(/** @type {HTMLElement} */ (target).dataset.id ?? "");
      if (card?.element !== target) continue;
      if (isIntersecting) this.#wanted.add(card);
      else this.#wanted.delete(card);
    }
    while (this.#fetching < thumbnailsAtOnce && this.#wanted.size > 0) this.#fetchThumbnails();
  }

  async #fetchThumbnails() {
    ++this.#fetching;
    for (const card of this.#wanted) {
      const { entry, element, image } = card;
      this.#wanted.delete(card);
      this.#observer.unobserve(element);
      try {
        const png = await api.thumbnail(entry.id);
        if (this.#cards.get(entry.id) !== card) continue;
        URL.revokeObjectURL(image.src);
        image.src = URL.createObjectURL(png);
      } catch (error) {
        markBroken(element, faultOf(error).message);
      }
    }
    --this.#fetching;
  }
}

/** @param {HTMLElement} card @param {string} message */
function markBroken(card, message) {
  card.title = message;
  card.querySelector(".thumbnail")?.append(h("span", "badge", "error"));
}
