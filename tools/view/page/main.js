// The page: the address chooses the gallery or a case, and a change on disk reloads what is shown.
import { api, faultOf } from "./api.js";
import { CaseView } from "./case_view.js";
import { fill, h, icon, iconButton, sleep } from "./dom.js";
import { Gallery } from "./gallery.js";
import { installShortcuts } from "./shortcuts.js";

/** @import {Catalog, Entry} from "./api.js" */

const watchMilliseconds = 300;

/** @type {Catalog} */
let catalog = { project: "", revision: "", cases: [], errors: [] };
/** The case in the address. It stays the same while files come and go, which move `?n=`. @type {string | undefined} */
let openId;

const gallery = new Gallery();
/** Made when it is first needed, since a WebGL context takes a moment. @type {CaseView | undefined} */
let caseView;
const isCaseOpen = () => caseView?.element.isConnected ?? false;

const content = h("div", "content");
const project = h("span", "project");
const place = h("span", "place");
const connection = h("span", { className: "connection", role: "status" });
const stepper = h(
  "nav",
  { className: "stepper", ariaLabel: "Cases", hidden: true },
  h("a", { className: "button icon", href: "./", ariaLabel: "Gallery", title: "Gallery" }, icon("gallery")),
  iconButton("previous", "Previous case", () => step(-1)),
  place,
  iconButton("next", "Next case", () => step(1)),
);

/** `?id=` takes a full id, or a bare one. `?n=` counts from 0. @param {URLSearchParams} address */
function entryIn(address) {
  const id = address.get("id");
  if (id === null) return /^\d+$/.test(address.get("n") ?? "") ? catalog.cases[Number(address.get("n"))] : undefined;
  return catalog.cases.find((entry) => [entry.id, entry.id.slice(entry.kind.length + 1)].includes(id));
}

/** @param {Entry | undefined} entry @param {URLSearchParams} address */
function showCase(entry, address) {
  caseView ??= new CaseView();
  if (!isCaseOpen()) {
    fill(content, caseView.element);
    scrollTo(0, 0);
  }
  place.textContent = entry ? `${catalog.cases.indexOf(entry) + 1} / ${catalog.cases.length}` : "";
  if (entry) return caseView.show(entry);
  const asked = openId ?? address.get("id");
  const message = asked
    ? `There is no case "${asked}".`
    : `There is no case number ${address.get("n")}; the ${catalog.cases.length} cases are counted from 0.`;
  // A file that cannot be read may well be the one that holds it.
  caseView.showBroken(openId, catalog.errors.length > 0 ? catalog.errors : [{ message }]);
}

function show() {
  const address = new URLSearchParams(location.search);
  const wantsCase = address.has("id") || address.has("n");
  const entry = openId ? catalog.cases.find(({ id }) => id === openId) : entryIn(address);
  openId = entry?.id ?? openId;
  stepper.hidden = !wantsCase;
  gallery.search.hidden = wantsCase;
  document.title = `${entry?.name ?? catalog.project} · bitkiln`;
  if (wantsCase) showCase(entry, address);
  else if (!gallery.element.isConnected) fill(content, gallery.element);
}

function followAddress() {
  const left = openId;
  openId = undefined;
  show();
  if (left && !isCaseOpen()) gallery.focus(left);
}

/** @param {string} address */
function go(address) {
  history.pushState(null, "", address);
  followAddress();
}

/** @param {number} by */
function step(by) {
  const count = catalog.cases.length;
  const index = catalog.cases.findIndex(({ id }) => id === openId);
  if (count > 0) go(`?n=${index < 0 ? 0 : (index + by + count) % count}`);
}

function startSearch() {
  if (isCaseOpen()) go("./");
  gallery.search.focus();
  gallery.search.select();
}

async function watch() {
  for (;;) {
    try {
      if (!catalog.revision || (!document.hidden && (await api.revision()) !== catalog.revision)) {
        catalog = await api.catalog();
        project.textContent = catalog.project;
        gallery.update(catalog);
        show();
      }
      connection.textContent = "";
    } catch (error) {
      connection.textContent = error instanceof TypeError ? "The server has stopped" : faultOf(error).message;
      catalog.revision = "";
    }
    await sleep(watchMilliseconds);
  }
}

const transport = () => /** @type {CaseView} */ (caseView).transport;
/** @type {import("./shortcuts.js").Shortcut[]} */
const caseShortcuts = [
  { key: "Escape", shown: "Esc", does: "Back to the gallery", run: () => go("./") },
  { key: "ArrowLeft", shown: "←", does: "Previous case", run: () => step(-1) },
  { key: "ArrowRight", shown: "→", does: "Next case", run: () => step(1) },
  { key: " ", shown: "Space", does: "Play or pause", run: () => transport().setPlaying(!transport().isPlaying) },
  { key: ",", does: "One frame back", run: () => transport().step(-1) },
  { key: ".", does: "One frame on", run: () => transport().step(1) },
  { key: "s", does: "Show the seams", run: () => caseView?.press("Seams") },
  { key: "t", does: "Hold time at 0", run: () => caseView?.press("Static") },
  { key: "c", does: "Compare with reference", run: () => caseView?.press("Compare with reference") },
  { key: "f", does: "Full screen", run: () => caseView?.toggleFullScreen() },
];
const help = installShortcuts([
  { key: "/", does: "Search; Enter opens the first match", run: startSearch },
  ...caseShortcuts.map((shortcut) => ({ ...shortcut, when: isCaseOpen })),
]);

const brand = h("a", { className: "brand", href: "./" }, h("img", { src: "icon.svg", alt: "" }), "bitkiln");
document.body.prepend(h("header", "bar", brand, project, connection, gallery.search, stepper, help), content);

addEventListener("popstate", followAddress);
addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || link.download || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href);
});
watch();
