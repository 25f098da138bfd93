// Draws a background's pass list in WebGL 2, step for step as the reference does: each layer is shaded into RGBA8, and
// then blended into an RGBA8 accumulator.
import { api } from "./api.js";
import { Program } from "./program.js";

/**
 * @import {Layer, PassList, Shader} from "./api.js"
 * @typedef {{texture: WebGLTexture, framebuffer: WebGLFramebuffer}} Target
 * @typedef {{layer: Layer, program: Program, textures: Record<string, WebGLTexture>}} Pass
 * @typedef {{list: PassList, passes: Pass[], blend: Program}} Scene
 */

/** The formula of ref/background/blend.hpp. The server sends each blend's weights. */
const blendShader = `#version 300 es
precision highp float;
uniform highp sampler2D layer, below;
uniform vec4 weights;
uniform float opacity;
uniform bool premultiplied;
out vec4 colour;
void main() {
    vec4 s = texelFetch(layer, ivec2(gl_FragCoord.xy), 0);
    vec4 d = texelFetch(below, ivec2(gl_FragCoord.xy), 0);
    s = (premultiplied ? s : vec4(s.rgb * s.a, s.a)) * opacity;
    colour = s * (weights.x + weights.y * d.a) + d * (1.0 + weights.z * s.a + weights.w * s);
}`;

const mostKeptPrograms = 100;

/**
 * WebGL forbids a little that GLSL ES allows. Its log counts the prepared lines; this names the user's.
 * @param {Error} error @param {Shader} shader
 */
function placed({ message }, { files, origins }) {
  return new Error(
    message.replace(/ERROR: \d+:(\d+)/g, (whole, prepared) => {
      const [file, line] = origins[prepared - 1] ?? [0, 0];
      return line > 0 ? `${files[file]}:${line}` : whole;
    }),
  );
}

export class Compositor {
  /** By source, the least recently used first. @type {Map<string, Promise<Program>>} */
  #programs = new Map();
  /** @type {Target[]} */
  #targets = [];
  #side = 0;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    gl.disable(gl.DITHER);
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
    this.blank = this.#texture(1, 1);
  }

  /** @param {string} source */
  program(source) {
    const program = this.#programs.get(source) ?? Program.compile(this.gl, source);
    this.#programs.delete(source);
    this.#programs.set(source, program);
    if (this.#programs.size > mostKeptPrograms) {
      const [[oldestSource, oldest]] = this.#programs;
      this.#programs.delete(oldestSource);
      oldest.then(
        (compiled) => compiled.dispose(),
        () => {},
      );
    }
    return program;
  }

  /**
   * Compiles the shaders and fetches the textures. The scene sees later changes to the list's layers.
   * @param {string} id @param {PassList} list
   * @returns {Promise<Scene>}
   */
  async load(id, list) {
    const passes = list.layers.map(async (layer, index) => {
      if (!layer.shader) return [];
      const shader = list.shaders[layer.shader];
      const program = await this.program(shader.glsl).catch((error) => Promise.reject(placed(error, shader)));
      /** @type {Pass["textures"]} */
      const textures = {};
      for (const [sampler, size] of Object.entries(layer.textures)) {
        const { data } = await api.texture({ id, layer: index, sampler }, size);
        textures[sampler] = this.#texture(size.width, size.height, data);
      }
      return [{ layer, program, textures }];
    });
    return { list, passes: (await Promise.all(passes)).flat(), blend: await this.program(blendShader) };
  }

  /** @param {Scene} scene */
  unload(scene) {
    for (const { textures } of scene.passes) Object.values(textures).forEach((each) => this.gl.deleteTexture(each));
  }

  /**
   * The premultiplied tile, which lasts until the next call.
   * @param {Scene} scene @param {number} side @param {number} time From 0 to 1 in the loop.
   */
  draw({ list, passes, blend }, side, time) {
    const { gl } = this;
    this.#resize(side);
    gl.viewport(0, 0, side, side);
    const shaded = this.#targets[0];
    let [, below, above] = this.#targets;
    this.#clear(below);
    for (const { layer, program, textures } of passes.filter((pass) => pass.layer.enabled)) {
      const values = { u_resolution: [side, side], u_frameCount: [list.frameCount], ...layer.uniforms };
      // A pixel that the shader discards is transparent.
      this.#clear(shaded);
      const u_time = [time * layer.frequency + layer.phase];
      program.draw({ ...values, u_time }, { u_prev: below.texture, ...textures }, this.blank);
      gl.bindFramebuffer(gl.FRAMEBUFFER, above.framebuffer);
      blend.draw(
        { weights: list.blends[layer.blend], opacity: [layer.opacity], premultiplied: [Number(layer.premultiplied)] },
        { layer: shaded.texture, below: below.texture },
      );
      [below, above] = [above, below];
    }
    return below;
  }

  /**
   * The same tile's bytes, top row first.
   * @param {Scene} scene @param {number} side @param {number} time
   */
  read(scene, side, time) {
    const { gl } = this;
    const upsideDown = new Uint8Array(4 * side * side);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.draw(scene, side, time).framebuffer);
    gl.readPixels(0, 0, side, side, gl.RGBA, gl.UNSIGNED_BYTE, upsideDown);
    const pixels = new Uint8Array(upsideDown.length);
    const rowBytes = 4 * side;
    for (let y = 0; y < side; ++y) {
      pixels.set(upsideDown.subarray(y * rowBytes, (y + 1) * rowBytes), (side - 1 - y) * rowBytes);
    }
    return pixels;
  }

  /** @param {Target} target */
  #clear({ framebuffer }) {
    this.gl.bindFramebuffer(this.gl.FRAMEBUFFER, framebuffer);
    this.gl.clear(this.gl.COLOR_BUFFER_BIT);
  }

  /** @param {number} width @param {number} height @param {Uint8ClampedArray | null} pixels */
  #texture(width, height, pixels = null) {
    const { gl } = this;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    return texture;
  }

  /** @param {number} side */
  #resize(side) {
    if (side === this.#side) return;
    const { gl } = this;
    for (const { texture, framebuffer } of this.#targets) {
      gl.deleteFramebuffer(framebuffer);
      gl.deleteTexture(texture);
    }
    this.#side = side;
    this.#targets = Array.from({ length: 3 }, () => {
      const target = { texture: this.#texture(side, side), framebuffer: gl.createFramebuffer() };
      gl.bindFramebuffer(gl.FRAMEBUFFER, target.framebuffer);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, target.texture, 0);
      return target;
    });
  }
}
