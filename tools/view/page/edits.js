// What has been changed in a background and is not in its file.

/**
 * @import {Case, Control, Layer} from "./api.js"
 * @typedef {{enabled?: boolean, opacity?: number, blend?: string, params?: Record<string, number[]>}} Edit
 */

/** The server sorts keys. This is the order in which definitions are written. */
const keyOrder = `$schema id biomeId name displayName category kind tileMode shader blend opacity enabled premultiplied
  animation params palette layers bake sizes frameCount fps seed`.split(/\s+/);

const widestLine = 100;

/**
 * JSON with each object or array on one line where it fits.
 * @param {unknown} value
 * @returns {string}
 */
function formatJson(value, indent = "") {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  /** @param {string} key */
  const rank = (key) => (keyOrder.includes(key) ? keyOrder.indexOf(key) : keyOrder.length);
  const inner = `${indent}  `;
  const parts = Array.isArray(value)
    ? value.map((item) => formatJson(item, inner))
    : Object.entries(value)
        .sort(([a], [b]) => rank(a) - rank(b))
        .map(([key, member]) => `${JSON.stringify(key)}: ${formatJson(member, inner)}`);
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const line = open + parts.join(", ") + close;
  if (indent.length + line.length <= widestLine && !line.includes("\n")) return line;
  return `${open}\n${parts.map((part) => inner + part).join(",\n")}\n${indent}${close}`;
}

/** @param {Control} control @param {number[]} scalars */
function parameterJson({ type }, scalars) {
  const values = scalars.map((scalar) => (type === "switch" ? scalar !== 0 : scalar));
  return values.length === 1 ? values[0] : values;
}

export class Edits {
  /** One for each layer. @type {Edit[]} */
  #edits;
  /** @type {Case} */
  subject;

  /**
   * Changes the case's layers in place. Earlier edits are made again when only shaders have changed since.
   * @param {Case} subject @param {Edits} [earlier]
   */
  constructor(subject, earlier) {
    this.subject = subject;
    this.layers = subject.passes?.layers ?? [];
    this.#edits = this.layers.map(() => ({}));
    if (!earlier || JSON.stringify(earlier.subject.definition) !== JSON.stringify(subject.definition)) return;
    this.layers.forEach((layer, index) => {
      const { params, ...mix } = earlier.#edits[index];
      if (layer.shader) this.setMix(layer, mix);
      for (const control of layer.controls) {
        if (params?.[control.name]?.length === control.size) this.setParameter(layer, control, params[control.name]);
      }
    });
  }

  /** @param {Layer} layer @param {Omit<Edit, "params">} mix */
  setMix(layer, mix) {
    Object.assign(layer, mix);
    Object.assign(this.#edits[this.layers.indexOf(layer)], mix);
  }

  /** @param {Layer} layer @param {Control} control @param {number[]} scalars */
  setParameter(layer, control, scalars) {
    layer.uniforms[control.uniform] = scalars;
    (this.#edits[this.layers.indexOf(layer)].params ??= {})[control.name] = scalars;
  }

  /** The server's `edits`, or undefined where there are none. */
  get query() {
    return this.#edits.some((edit) => Object.keys(edit).length > 0) ? JSON.stringify(this.#edits) : undefined;
  }

  /** The text of a file that gives what is shown. */
  get definition() {
    const definition = structuredClone(this.subject.definition);
    this.#edits.forEach(({ params, ...mix }, index) => {
      const layer = Object.assign(definition.layers[index], mix);
      for (const control of this.layers[index].controls) {
        if (!params?.[control.name]) continue;
        // The file may have named it by its uniform.
        if (control.uniform !== control.name) delete layer.params[control.uniform];
        layer.params[control.name] = parameterJson(control, params[control.name]);
      }
    });
    return `${formatJson(definition)}\n`;
  }
}
