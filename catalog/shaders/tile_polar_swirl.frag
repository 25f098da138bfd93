/*{
  "DESCRIPTION": "Spirals scattered over the tile: galaxies, whirlpools and drawn scrolls.",
  "INPUTS": [
    {"NAME": "mode", "TYPE": "long", "DEFAULT": 0, "MIN": 0, "MAX": 2, "VALUES": [0, 1, 2],
     "LABELS": ["galaxies", "whirlpools", "scrolls"],
     "DESCRIPTION": "Separate glowing spirals, a twisted field that fills the tile, or crisp lines."},
    {"NAME": "scale", "TYPE": "float", "DEFAULT": 2, "MIN": 1, "MAX": 12,
     "DESCRIPTION": "Cells across the tile; each holds at most one spiral."},
    {"NAME": "density", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "Share of cells that hold a spiral."},
    {"NAME": "jitter", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "How far a spiral strays from the lattice."},
    {"NAME": "size", "TYPE": "float", "DEFAULT": 0.55, "MIN": 0.1, "MAX": 1,
     "DESCRIPTION": "Radius of the largest spiral, in cells."},
    {"NAME": "variation", "TYPE": "float", "DEFAULT": 0.4, "MIN": 0, "MAX": 0.9,
     "DESCRIPTION": "How much smaller the smallest is."},
    {"NAME": "arms", "TYPE": "float", "DEFAULT": 2, "MIN": 1, "MAX": 12, "DESCRIPTION": "Arms of a spiral."},
    {"NAME": "twist", "TYPE": "float", "DEFAULT": 1, "MIN": -4, "MAX": 4,
     "DESCRIPTION": "Turns that an arm makes from the centre to the rim."},
    {"NAME": "tilt", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 0.7,
     "DESCRIPTION": "How far a spiral may lean away from the viewer."},
    {"NAME": "grain", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "Strength of the dust or foam."},
    {"NAME": "fade", "TYPE": "point2D", "DEFAULT": [-1, -0.5], "MIN": [-1, -1], "MAX": [2, 2],
     "DESCRIPTION": "The tones at which the layer is clear and solid; the default is opaque."},
    {"NAME": "spin", "TYPE": "long", "DEFAULT": 0, "MIN": -2, "MAX": 2, "DESCRIPTION": "Arms that pass per loop."},
    {"NAME": "motion", "TYPE": "float", "DEFAULT": 0.1, "MIN": 0, "MAX": 0.5,
     "DESCRIPTION": "How much the dust shimmers."},
    {"NAME": "range", "TYPE": "point2D", "DEFAULT": [0, 1], "MIN": [-1, -1], "MAX": [2, 2],
     "DESCRIPTION": "The part of the palette that tones 0 to 1 span."},
    {"NAME": "variant", "TYPE": "long", "DEFAULT": 0, "MIN": 0, "MAX": 999,
     "DESCRIPTION": "Picks another arrangement from the same seed."}
  ]
}*/
#version 300 es
precision highp float;
#include "tile-noise.glsl"

in vec2 v_uv;
out vec4 outColor;

uniform float u_time, u_seed, u_intensity;
uniform vec2 u_resolution;
uniform vec3 u_palette[4];

uniform int u_mode, u_spin, u_variant;
uniform float u_scale, u_density, u_jitter, u_size, u_variation, u_arms, u_twist, u_tilt, u_grain, u_motion;
uniform vec2 u_fade, u_range;

vec3 colorOf(float tone) { return u_intensity * paletteColor(u_palette, u_range, tone); }

const int GALAXIES = 0, WHIRLPOOLS = 1;

// What the spirals near a pixel add up to.
struct Swirl {
    float arms;  // light in the arms
    float core;
    vec2 drag;  // how far they have carried the dust, in cells
};

void addSpiral(inout Swirl swirl, Spot spot, float cellPixel) {
    float size = u_size * (1.0 - u_variation * spot.random.x);
    vec2 p = rotated(spot.offset, unitCircle(spot.random.y)) / (size * vec2(1.0, 1.0 - u_tilt * spot.random.z));
    float radius = length(p);
    float present = step(spot.random.w, u_density);
    float window = bump(radius) * present;

    float arms = wholePeriods(u_arms);
    float winding = u_mode == GALAXIES ? sqrt(radius + 0.01) : radius;
    float phase = arms * (turnsOf(p) + u_twist * winding);
    if (u_spin != 0) phase += float(u_spin) * u_time;
    float wave = cos(TAU * phase);

    if (u_mode == GALAXIES) {
        swirl.arms += window * mix(0.8, 0.15 + squared(0.5 + 0.5 * wave), smoothstep(0.0, 0.3, radius));
    } else if (u_mode == WHIRLPOOLS) {
        swirl.arms += window * wave * smoothstep(0.0, 0.2, radius);
    } else {
        float blur = arms * cellPixel / size * (TAU * abs(u_twist) + 1.0 / (radius + 0.02));
        float taper = smoothstep(0.6, 1.0, radius) * 1.2;
        float ends = smoothstep(0.0, 0.06, radius) - smoothstep(0.9, 1.0, radius);
        swirl.arms += present * ends * inside(wave - taper, blur);
    }
    swirl.core += window / (1.0 + 70.0 * radius * radius);
    swirl.drag += rotated(spot.offset, unitCircle(-0.45 * u_twist * window)) - spot.offset;
}

void main() {
    vec2 cells = cellCount(u_scale, 1.0);
    uint salt = saltOf(u_seed, u_variant);
    float pixel = pixelSize(u_resolution);

    Swirl swirl = Swirl(0.0, 0.0, vec2(0.0));
    for (int corner = 0; corner < 4; corner++) {
        addSpiral(swirl, nearbySpot(v_uv, corner, cells, u_jitter, u_size, salt), pixel * cells.x);
    }
    Fractal fractal = Fractal(cells * (u_mode == GALAXIES ? 10.0 : 3.0), 4, 0.6, 1.5 * pixel, salt + 8u);
    vec2 dragged = v_uv + swirl.drag * (u_mode == GALAXIES ? 0.25 : 1.0) / cells;
    float dust = u_grain * tileFbm(dragged, fractal, orbit(u_time, u_motion)).x;

    float tone, alpha;
    if (u_mode == GALAXIES) {
        tone = 0.55 * swirl.arms * (1.0 + dust) + 0.6 * swirl.core;
        alpha = 1.6 * tone;
    } else if (u_mode == WHIRLPOOLS) {
        tone = 0.5 + 0.5 * dust + 0.13 * swirl.arms - 0.45 * swirl.core;
        alpha = 1.0;
    } else {
        tone = 0.5 + 0.5 * dust + 0.5 * swirl.core;
        alpha = swirl.arms;
    }
    outColor = premultiplied(colorOf(tone), saturated(alpha) * fadeIn(u_fade, saturated(tone)));
}
