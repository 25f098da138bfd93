// The viewer's page, on a project whose pictures spell out the place, the parameters and the time.
import assert from "node:assert/strict";
import fs from "node:fs";
import { after, afterEach, before, test } from "node:test";
import { PNG } from "pngjs";
import {
  background,
  bitkiln,
  eventually,
  launchChromium,
  layer,
  openPage,
  shader,
  startViewer,
  temporaryDir,
  writeFiles,
} from "./support.js";

const hostileName = `<img src=x onerror=alert(1)> "Ünï" </script>`;
const header = (...inputs) => `/*${JSON.stringify({ INPUTS: inputs })}*/`;

/** Red is u, green is the parameter and blue is the time. */
const gauge = shader(
  "v_uv.x, u_level, u_time",
  `uniform float u_level; ${header({ NAME: "level", TYPE: "float", DEFAULT: 0.2, MIN: 0, MAX: 1 })}`,
);
const wash = shader(
  "(u_flip ? u_ink.bgr : u_ink) * float(u_mode)",
  `uniform vec3 u_ink; uniform bool u_flip; uniform int u_mode; ${header(
    { NAME: "ink", TYPE: "color", DEFAULT: [0, 0.4, 0] },
    { NAME: "flip", TYPE: "bool", DEFAULT: false },
    { NAME: "mode", TYPE: "long", DEFAULT: 1, VALUES: [1, 2], LABELS: ["single", "double"] },
  )}`,
);
const fillers = Array.from({ length: 60 }, (_, index) => background(`z${10 + index}`, { layers: [layer("wash")] }));
const files = {
  "catalog/shaders/gauge.frag": gauge,
  "catalog/shaders/wash.frag": wash,
  "catalog/shaders/edited.frag": shader("0, 0.4, 0"),
  "catalog/backgrounds/edited.background.json": background("edited"),
  "catalog/backgrounds/gauge.background.json": background("gauge", {
    layers: [layer("gauge"), layer("wash", { enabled: false })],
    bake: { sizes: [512, 1024], frameCount: 4, fps: 4, seed: 1 },
  }),
  "catalog/backgrounds/v2-catalog.json": [
    background("named", { name: hostileName, category: "odd", layers: [layer("wash")] }),
    ...fillers,
  ],
};

const project = temporaryDir();
let viewer, browser, page, errors, requests;

before(async () => {
  writeFiles(project, files);
  [viewer, browser] = await Promise.all([startViewer(project), launchChromium()]);
  // With reduced motion the viewer opens paused.
  const options = { viewport: { width: 848, height: 500 }, reducedMotion: "reduce" };
  ({ page, errors, requests } = await openPage(browser, viewer.url, options));
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
});

afterEach(() => assert.deepEqual(errors.splice(0), []));
after(() => Promise.all([browser?.close(), viewer?.stop()]));

const titled = (name) => page.getByRole("heading", { level: 1, name, exact: true }).waitFor();
const button = (name) => page.getByRole("button", { name, exact: true });
const slider = (name) => page.getByRole("slider", { name, exact: true });
const unfold = (name) => page.locator(".layer summary", { hasText: name }).click();

async function open(id) {
  await page.goto(`${viewer.url}?id=${id}`);
  await titled(id);
}

/** The colours on the screen along a row of the stage, clear of the tiles' top and bottom edges. */
async function stageRow() {
  const { x, y, width } = await page.locator(".stage").boundingBox();
  const { data } = PNG.sync.read(await page.screenshot({ clip: { x, y: y + 30, width, height: 1 } }));
  return Array.from({ length: width }, (_, column) => [...data.subarray(4 * column, 4 * column + 3)]);
}

/** Waits until the stage has a colour a tenth of the way across, where two tiles across have a u of 0.2. */
const shows = (expected) =>
  eventually(async () => {
    const row = await stageRow();
    const colour = row[Math.floor(row.length / 10)];
    assert.ok(
      colour.every((level, i) => Math.abs(level - expected[i]) <= 3),
      `${colour} is not ${expected}`,
    );
  });

test("the gallery draws only the thumbnails that come into view", async () => {
  const thumbnail = (id) => page.locator(`.card[data-id="background/${id}"] img[src]`);
  await thumbnail("z15").waitFor();
  assert.ok(!requests.some((url) => url.includes("z69")));
  await page.locator(".card").last().scrollIntoViewIfNeeded();
  await thumbnail("z69").waitFor();
  await eventually(async () => assert.equal(await thumbnail("z69").evaluate((image) => image.naturalWidth), 192));
});

test("search and filters narrow the gallery, and names stay text", async () => {
  const shown = () => page.locator(".card:visible b").allTextContents();
  await page.getByRole("button", { name: /^odd/ }).click();
  assert.deepEqual(await shown(), [hostileName]);
  await page.getByRole("button", { name: /^all/ }).click();
  await page.keyboard.press("/");
  await page.keyboard.type("UNI odd");
  assert.deepEqual(await shown(), [hostileName]);
  await page.keyboard.press("Enter");
  await titled(hostileName);
  assert.equal(page.url(), `${viewer.url}?id=background/named`);
});

test("?n= steps through the cases, by button, key and history", async () => {
  await page.goto(`${viewer.url}?n=0`);
  await titled("edited");
  await button("Next case").click();
  await titled("gauge");
  assert.equal(page.url(), `${viewer.url}?n=1`);
  await page.goBack();
  await titled("edited");
  await page.keyboard.press("ArrowLeft");
  await titled("z69");
  assert.equal(page.url(), `${viewer.url}?n=62`);
  for (const key of ["Escape", "ArrowUp", "ArrowLeft", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await titled("z68");
  await page.goto(`${viewer.url}?n=63`);
  await page.getByRole("alert").getByText("no case number 63").waitFor();
});

test("two tiles are across at first, and their borders can be shown", async () => {
  await open("gauge");
  await shows([51, 51, 0]);
  await slider("Tiles across").fill("4");
  await shows([102, 51, 0]);
  await page.getByLabel("Seams").check();
  await eventually(async () => {
    const row = await stageRow();
    const red = row.flatMap((colour, x) => (`${colour}` === "255,0,0" ? [x] : []));
    assert.equal(row.length, 500);
    // 0.004 of a tile is half a pixel here, and the pixels either side of an edge are just that far from it.
    assert.deepEqual([...new Set(red.map((x) => Math.round(x / 125)))], [0, 1, 2, 3, 4]);
    assert.ok(red.length <= 8);
  });
});

test("the scrubber and the keys set the time, and static mode holds it at 0", async () => {
  await open("gauge");
  await slider("Time").fill("2");
  await shows([51, 51, 128]);
  await page.keyboard.press(".");
  await shows([51, 51, 191]);
  await page.keyboard.press("t");
  await shows([51, 51, 0]);
});

test("layers switch, blend and take their parameters, and the definition follows", async () => {
  await open("gauge");
  await unfold("gauge");
  await slider("level").fill("0.6");
  await shows([51, 153, 0]);
  await unfold("gauge");
  await page.getByLabel("Show wash").check();
  await shows([0, 102, 0]);
  await unfold("wash");
  await page.getByLabel("ink").fill("#660000");
  await page.getByLabel("flip").check();
  await page.getByRole("combobox", { name: "mode" }).selectOption("double");
  await page.getByRole("combobox", { name: "blend" }).selectOption("additive");
  await page.getByRole("spinbutton", { name: "opacity value" }).fill("0.5");
  await page.keyboard.press("Enter");
  await shows([51, 153, 102]);

  await button("Copy definition").click();
  await button("Copied").waitFor();
  assert.deepEqual(JSON.parse(await page.evaluate(() => navigator.clipboard.readText())), {
    ...files["catalog/backgrounds/gauge.background.json"],
    layers: [
      layer("gauge", { params: { level: 0.6 } }),
      layer("wash", { blend: "additive", opacity: 0.5, params: { ink: [0.4, 0, 0], flip: true, mode: 2 } }),
    ],
  });
});

test("the comparison is of the edited background, at the chosen tile size", async () => {
  await page.getByLabel("Tile size").selectOption("128 px");
  await button("Compare with reference").click();
  await page.getByText("Matches the reference").waitFor();
  const reference = PNG.sync.read(
    Buffer.from((await page.getByAltText("Reference").getAttribute("src")).split(",")[1], "base64"),
  );
  assert.equal(reference.width, 128);
  assert.deepEqual([...reference.data.subarray(1, 3)], [153, 102]);
  assert.equal(await page.getByRole("dialog").getByRole("img").count(), 3);
  await page.keyboard.press("Escape");
});

test("a browser that draws something else fails the comparison", async () => {
  await page.route("**/api/compare?*", (route) => route.continue({ postData: Buffer.alloc(4 * 128 * 128, 255) }), {
    times: 1,
  });
  await button("Compare with reference").click();
  await page.getByText("Differs from the reference").waitFor();
  await button("Close").click();
});

test("a bake downloads each size, with the pixels that the copied definition bakes to", async () => {
  const downloads = new Map();
  page.on("download", (download) => downloads.set(download.suggestedFilename(), download));
  await button("Bake").click();
  const names = ["gauge-512.png", "gauge-512.json", "gauge-1024.png", "gauge-1024.json"];
  await eventually(() => assert.deepEqual([...downloads.keys()].sort(), [...names].sort()));

  const copy = temporaryDir();
  const definition = await page.evaluate(() => navigator.clipboard.readText());
  writeFiles(copy, { ...files, "catalog/backgrounds/gauge.background.json": definition });
  assert.equal(bitkiln(copy, "bake", "gauge").status, 0);
  for (const name of names) {
    assert.ok(fs.readFileSync(await downloads.get(name).path()).equals(fs.readFileSync(`${copy}/out/${name}`)), name);
  }
});

test("findings follow the edits, which outlast a saved shader and can be reverted", async () => {
  await button("Revert").click();
  await shows([51, 51, 0]);
  await page.locator(".finding", { hasText: "seam error" }).waitFor();
  await page.locator(".finding", { hasText: "loop error" }).waitFor();
  await page.getByLabel("Show wash").check();
  await page.getByText("Wraps and loops").waitFor();
  writeFiles(project, { "catalog/shaders/wash.frag": wash.replace("float(u_mode)", "float(u_mode + 1)") });
  await shows([0, 204, 0]);
});

test("a saved shader reloads, and a compile error shows its line until it is repaired", async () => {
  await open("edited");
  await shows([0, 102, 0]);
  writeFiles(project, { "catalog/shaders/edited.frag": shader("0, 0, 0.4") });
  await shows([0, 0, 102]);
  writeFiles(project, { "catalog/shaders/edited.frag": shader("0, 0, oops") });
  await page
    .getByRole("alert")
    .getByText(/edited\.frag:7.*oops/)
    .waitFor();
  assert.match(await page.locator(".excerpt .marked").textContent(), /^7\s+outColor = vec4\(0, 0, oops/);
  await shows([0, 0, 102]);
  writeFiles(project, { "catalog/shaders/edited.frag": shader("0.4, 0, 0") });
  await shows([102, 0, 0]);
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("what only WebGL rejects is shown at the user's own line", async () => {
  writeFiles(project, {
    "catalog/shaders/pick.glsl": "struct S { float x; };\nS pick(S a, S b) { return a.x < b.x ? a : b; }",
    "catalog/shaders/edited.frag": shader("vec3(pick(S(u_time), S(v_uv.x)).x)", '\n#include "pick.glsl"'),
  });
  await page
    .getByRole("alert")
    .getByText(/WebGL rejects[^]*pick\.glsl:2: '\?:'/)
    .waitFor();
  writeFiles(project, { "catalog/shaders/edited.frag": files["catalog/shaders/edited.frag"] });
});

test("a definition that is no longer JSON shows its error, and then its repair", async () => {
  const file = "catalog/backgrounds/edited.background.json";
  writeFiles(project, { [file]: '{\n"id": edited}' });
  await page
    .getByRole("alert")
    .getByText(/edited\.background\.json:2/)
    .waitFor();
  writeFiles(project, { [file]: background("edited", { name: "Repaired" }) });
  await titled("Repaired");
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("nothing overflows a phone, and the picture stays in sight over the controls", async () => {
  const laptop = page.viewportSize();
  await page.setViewportSize({ width: 360, height: 640 });
  const pageWidth = () => page.evaluate(() => document.documentElement.scrollWidth);
  await button("Copy definition").scrollIntoViewIfNeeded();
  assert.equal(await pageWidth(), 360);
  assert.equal((await page.locator(".stage").boundingBox()).y, 52);
  await page.getByRole("link", { name: "Gallery" }).click();
  assert.equal(await pageWidth(), 360);
  await page.setViewportSize(laptop);
});

test("playing moves time and scrolls by speed and parallax, with no read-back", async () => {
  await page.clock.install();
  await open("gauge");
  await page.evaluate(() => (WebGL2RenderingContext.prototype.readPixels = () => console.error("a read-back")));
  await page.getByLabel("Tile size").selectOption("128 px");
  await slider("Scroll speed").fill("0.5");
  await page.clock.pauseAt(Date.now() + 3_600_000);
  await page.clock.runFor(32);
  const playFor = async (milliseconds) => {
    await button("Play").click();
    await page.clock.runFor(milliseconds);
    await button("Pause").click();
  };
  await playFor(400);
  await shows([102, 51, 102]);
  await page.getByLabel("Stepped").check();
  await slider("Parallax").fill("2");
  await playFor(208);
  await shows([155, 51, 128]);
  await page.getByLabel("Static").check();
  await playFor(208);
  await shows([208, 51, 0]);
});

test("the page asks for nothing but its own server", () => {
  assert.deepEqual(
    requests.filter((url) => !url.replace(/^blob:/, "").startsWith(viewer.url)),
    [],
  );
});
