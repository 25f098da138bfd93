// Shows the frames that the server's CPU draws, for every kind of case: a run of them plays, and a set lies side by side.
import { api } from "./api.js";
import { hexOf } from "./colour.js";
import { fill, h } from "./dom.js";

/**
 * @import {Query, Sequence} from "./api.js"
 * @import {Transport} from "./transport.js"
 */

const mostKeptBytes = 512 * 2 ** 20;

/** One sequence's frames, fetched one at a time and kept while there is room. */
class Reel {
  /** @type {Map<number, ImageData>} */
  #frames = new Map();
  #isFetching = false;

  /** @param {Query} query @param {Sequence} sequence @param {(error: unknown) => void} onError */
  constructor(query, sequence, onError) {
    this.query = query;
    this.sequence = sequence;
    this.onError = onError;
  }

  /** The frame if it is here. Otherwise it is fetched, unless another is on its way. @param {number} index */
  get(index) {
    const frame = this.#frames.get(index);
    if (!frame && !this.#isFetching) this.fetch(index).catch(this.onError);
    return frame;
  }

  /** After a failure nothing more is fetched. @param {number} index */
  async fetch(index) {
    this.#isFetching = true;
    const frame = await api.frame({ ...this.query, frame: index }, this.sequence);
    this.#frames.set(index, frame);
    if (this.#frames.size * frame.data.length > mostKeptBytes) this.#frames.delete([...this.#frames.keys()][0]);
    this.#isFetching = false;
    return frame;
  }
}

/** @param {Sequence} sequence @param {string} name */
function frameCanvas({ width, height }, name) {
  return h("canvas", { width, height, role: "img", ariaLabel: name });
}

export class FrameStage {
  element = h("div", "frames");
  /** The place and the bytes of the pixel under the pointer. */
  readout = h("output", { className: "readout", ariaLive: "off" });
  /** @type {{reel: Reel, canvases: HTMLCanvasElement[], painted: (number | undefined)[]} | undefined} */
  #shown;
  #zoom = 0;

  /** @param {Transport} transport @param {(error: unknown) => void} onError */
  constructor(transport, onError) {
    this.transport = transport;
    this.onError = onError;
    new ResizeObserver(() => this.#layOut()).observe(this.element);
    this.element.onpointermove = (event) => (this.readout.value = this.#describePixel(event));
    this.element.onpointerleave = () => (this.readout.value = "");
  }

  /**
   * Fetches the frames that are needed first while the last case stays, and gives the function that shows this one.
   * @param {Query} query @param {Sequence} sequence @param {number} firstFrame
   */
  async load(query, sequence, firstFrame) {
    const reel = new Reel(query, sequence, (error) => this.#shown?.reel === reel && this.onError(error));
    const { fps, frameCount, frameNames } = sequence;
    const needed = fps === 0 ? [...Array(frameCount).keys()] : [firstFrame < frameCount ? firstFrame : 0];
    await Promise.all(needed.map((index) => reel.fetch(index)));
    return () => {
      const names = needed.map((index) => frameNames[index]);
      const canvases = names.map((name) => frameCanvas(sequence, name ?? sequence.name));
      const caption = (/** @type {number} */ index) =>
        names.length > 1 && h("figcaption", "", names[index] ?? `${index}`);
      fill(
        this.element,
        h("div", "cells", ...canvases.map((canvas, index) => h("figure", "", canvas, caption(index)))),
      );
      this.#shown = { reel, canvases, painted: [] };
      this.#layOut();
    };
  }

  /** The colour of the top left pixel, which for a stamp is its tint. */
  get cornerColour() {
    const [r, g, b] = this.#shown?.reel.get(0)?.data ?? [0, 0, 0];
    return hexOf([r / 255, g / 255, b / 255]);
  }

  get zoom() {
    return this.#zoom;
  }

  /** 0 fits the stage. */
  set zoom(zoom) {
    this.#zoom = zoom;
    this.#layOut();
  }

  /** Waits for a frame that is late rather than skip it. @param {number} seconds Since the last call. */
  tick(seconds) {
    if (!this.#shown) return;
    const { reel, canvases, painted } = this.#shown;
    const { transport } = this;
    if (transport.isPlaying && reel.get(transport.frame)) {
      const due = transport.position + seconds * transport.fps;
      let reached = transport.frame;
      while (reached <= due && reel.get((reached + 1) % transport.frameCount)) ++reached;
      transport.moveTo(Math.min(due, reached + 0.999));
    }
    canvases.forEach((canvas, cell) => {
      const index = canvases.length > 1 ? cell : transport.frame;
      const frame = painted[cell] !== index && reel.get(index);
      if (!frame) return;
      canvas.getContext("2d")?.putImageData(frame, 0, 0);
      painted[cell] = index;
    });
  }

  /** Chooses the number of columns that lets the frames be largest. */
  #layOut() {
    if (!this.#shown) return;
    const { width, height } = this.#shown.reel.sequence;
    const count = this.#shown.canvases.length;
    const [gap, caption] = count > 1 ? [16, 22] : [0, 0];
    const room = { width: this.element.clientWidth - gap, height: this.element.clientHeight - gap };
    /** @param {number} columns */
    const scaleFor = (columns) =>
      Math.min(
        (room.width / columns - gap) / width,
        (room.height / Math.ceil(count / columns) - gap - caption) / height,
      );
    let columns = 1;
    for (let more = 2; more <= count; ++more) if (scaleFor(more) > scaleFor(columns)) columns = more;
    const scale = this.#zoom || Math.max(scaleFor(columns), 48 / Math.max(width, height));
    this.element.style.setProperty("--columns", `${columns}`);
    this.element.style.setProperty("--cell", `${Math.floor(width * scale)}px`);
    this.element.classList.toggle("magnified", scale >= 2);
  }

  /** @param {PointerEvent} event */
  #describePixel({ target, offsetX, offsetY }) {
    if (!this.#shown || !(target instanceof HTMLCanvasElement)) return "";
    const index = this.#shown.painted[this.#shown.canvases.indexOf(target)];
    const frame = index !== undefined && this.#shown.reel.get(index);
    if (!frame) return "";
    const [x, y] = [offsetX, offsetY].map((offset) => Math.floor((offset * frame.width) / target.clientWidth));
    const start = 4 * (y * frame.width + x);
    return `${x}, ${y}   rgba ${frame.data.subarray(start, start + 4).join(" ")}`;
  }
}
