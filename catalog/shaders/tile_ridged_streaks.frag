/*{
  "DESCRIPTION": "Long ridges: filaments, dunes, rolling waves, auroras and layered hills.",
  "INPUTS": [
    {"NAME": "mode", "TYPE": "long", "DEFAULT": 0, "MIN": 0, "MAX": 4, "VALUES": [0, 1, 2, 3, 4],
     "LABELS": ["filaments", "dunes", "waves", "curtains", "strata"], "DESCRIPTION": "What the ridges are drawn as."},
    {"NAME": "scale", "TYPE": "float", "DEFAULT": 2, "MIN": 1, "MAX": 16, "DESCRIPTION": "Bends along a ridge."},
    {"NAME": "stretch", "TYPE": "float", "DEFAULT": 2, "MIN": 0.1, "MAX": 16,
     "DESCRIPTION": "Length of a bend over its height."},
    {"NAME": "ridges", "TYPE": "float", "DEFAULT": 6, "MIN": 1, "MAX": 48,
     "DESCRIPTION": "Ridges from bottom to top; not for filaments."},
    {"NAME": "slant", "TYPE": "long", "DEFAULT": 0, "MIN": -2, "MAX": 2,
     "DESCRIPTION": "Tiles that a ridge rises from left to right."},
    {"NAME": "warp", "TYPE": "float", "DEFAULT": 0.6, "MIN": 0, "MAX": 4, "DESCRIPTION": "How far the ridges wander."},
    {"NAME": "octaves", "TYPE": "long", "DEFAULT": 3, "MIN": 1, "MAX": 6, "DESCRIPTION": "Levels of detail."},
    {"NAME": "sharpness", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "How narrow the crests are."},
    {"NAME": "grain", "TYPE": "float", "DEFAULT": 0.2, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "Fine texture: ripples, foam, rays or bedding."},
    {"NAME": "fade", "TYPE": "point2D", "DEFAULT": [-1, -0.5], "MIN": [-1, -1], "MAX": [2, 2],
     "DESCRIPTION": "The tones at which the layer is clear and solid; the default is opaque."},
    {"NAME": "motion", "TYPE": "float", "DEFAULT": 0.1, "MIN": 0, "MAX": 0.5,
     "DESCRIPTION": "How much the ridges sway."},
    {"NAME": "travel", "TYPE": "long", "DEFAULT": 0, "MIN": -2, "MAX": 2,
     "DESCRIPTION": "Ridges that pass upwards per loop; not for filaments or strata."},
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

uniform int u_mode, u_slant, u_octaves, u_travel, u_variant;
uniform float u_scale, u_stretch, u_ridges, u_warp, u_sharpness, u_grain, u_motion;
uniform vec2 u_fade, u_range;

vec3 colorOf(float tone) { return u_intensity * paletteColor(u_palette, u_range, tone); }

const int FILAMENTS = 0, DUNES = 1, WAVES = 2, CURTAINS = 3;

// Where a pixel lies among the ridges.
struct Ridge {
    float index;
    float across;  // 0 to 1, from this ridge to the next one up
    float blur;    // a pixel, in the same measure
};

// 1 above the ridge's edge, falling to 0 at the edge so that it joins the ridge below.
float pastEdge(Ridge ridge) { return smoothstep(0.0, ridge.blur, ridge.across); }

float filaments(Warp warp, Fractal fractal, vec2 sway) {
    float width = mix(0.008, 0.2, squared(1.0 - u_sharpness));
    float light = 0.0;
    float strength = 0.9;
    for (int strand = 0; strand < 3; strand++) {
        vec3 field = tileFbm(warp.uv, fractal, sway);
        float blurred = softAbs(width, fractal.pixel * length(field.yz * warp.jacobian));
        float vigour = inside(tileNoise(warp.uv, fractal.cells, fractal.salt + 7u, sway).x + 0.3, 0.8);
        light += strength * vigour * sqrt(width * blurred) / softAbs(field.x, blurred);
        strength *= 0.55;
        fractal.salt += 8u;
    }
    return 1.0 - exp(-1.6 * light);
}

// A slip face in shade, then a crest, then a long lit slope. Where `height` is 0 the dune sinks into the plain.
float dune(Ridge ridge, float grain, float height) {
    float crest = 0.15 + 0.4 * height;
    float shade = -0.42 * smoothstep(0.0, 0.8 * crest, ridge.across);
    float lit = 0.4 * (1.0 - smoothstep(crest - 0.2, 1.0, ridge.across));
    float sunny = inside(ridge.across - crest, min(0.5 * ridge.blur + 0.15 * (1.0 - u_sharpness), 0.15));
    return 0.52 + height * mix(shade, lit, sunny) + 0.15 * grain;
}

float wave(Ridge ridge, float grain) {
    float swell = 0.5 - 0.5 * cos(TAU * ridge.across);
    float crest = exp((swell - 1.0) * mix(2.0, 40.0, squared(u_sharpness)));
    return 0.15 + 0.3 * swell + (0.35 + grain) * crest + 0.2 * grain;
}

// A bright hem with rays that fade upwards.
float curtain(Ridge ridge, float grain) {
    float hem = smoothstep(0.0, ridge.blur + mix(0.4, 0.05, u_sharpness), ridge.across);
    return hem * squared(1.0 - ridge.across) * (1.2 + 1.5 * grain);
}

// Sheets of their own tones, each lit along its top and shading the one behind.
float stratum(Ridge ridge, float grain, float ridges, uint salt) {
    float below = cellRandom(vec2(0.0, ridge.index - 1.0), vec2(ridges), salt).x;
    float own = cellRandom(vec2(0.0, ridge.index), vec2(ridges), salt).x;
    float shading = 0.45 * u_sharpness;
    float sheet = mix(0.5 * below + shading, 0.5 * own + shading * ridge.across, pastEdge(ridge));
    return 0.25 + sheet - 0.5 * shading + 0.3 * grain;
}

float ridgeTone(Fractal fractal, vec2 sway) {
    float ridges = cellCount(u_ridges, 1.0).x;
    Warp sheared = tileWarp(v_uv, float(u_slant), fractal, 0.0);
    // Shifted, so that no ridge's edge runs along the tile's.
    vec3 phase = vec3(ridges * sheared.uv.y + 0.21, 0.0, ridges) + u_warp * tileFbm(sheared.uv, fractal, sway);
    float travelled = u_travel != 0 && u_mode <= CURTAINS ? float(u_travel) * u_time : 0.0;
    phase.x -= travelled;
    float blur = min(1.5 * fractal.pixel * length(phase.yz * sheared.jacobian) + 1e-3, 0.5);
    Ridge ridge = Ridge(floor(phase.x), fract(phase.x), blur);

    // Rays stand upright; any other grain follows the ridges.
    bool rays = u_mode == CURTAINS;
    vec2 grainUv = rays ? v_uv : vec2(sheared.uv.x, phase.x / ridges);
    if (u_travel != 0 && !rays) grainUv = sheared.uv;
    Fractal fine = Fractal(rays ? vec2(24.0, 2.0) : vec2(12.0, 64.0), 2, 0.7, fractal.pixel, fractal.salt + 8u);
    float grain = u_grain * tileFbm(grainUv, fine, 3.0 * sway).x;

    if (u_mode == DUNES) {
        // Each dune rises and sinks along its own length, and takes the next one's shape as it travels to its place.
        vec2 along = vec2(sheared.uv.x, (ridge.index + travelled) / ridges);
        float height = tileNoise(along, vec2(fractal.cells.x, ridges), fractal.salt + 12u, vec2(0.0)).x;
        return dune(ridge, grain, inside(height + 0.35, 0.8));
    }
    if (u_mode == WAVES) return wave(ridge, grain);
    if (!rays) return stratum(ridge, grain, ridges, fractal.salt);
    return curtain(ridge, grain) * inside(tileNoise(v_uv, vec2(2.0, 3.0), fractal.salt + 12u, sway).x + 0.2, 0.8);
}

void main() {
    uint salt = saltOf(u_seed, u_variant);
    Fractal fractal = Fractal(cellCount(u_scale, u_stretch), u_octaves, 0.42, pixelSize(u_resolution), salt);
    vec2 sway = orbit(u_time, u_motion);
    float tone;
    if (u_mode == FILAMENTS) {
        Fractal bend = Fractal(fractal.cells, 1, 0.5, fractal.pixel, fractal.salt);
        tone = filaments(tileWarp(v_uv, float(u_slant), bend, 0.3 * u_warp), fractal, sway);
    } else {
        tone = ridgeTone(fractal, sway);
    }
    outColor = premultiplied(colorOf(tone), fadeIn(u_fade, saturated(tone)));
}
