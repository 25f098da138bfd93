/*{
  "DESCRIPTION": "Networks of lines: glowing fissures, cuts in a surface, or the caustics of sunlit water.",
  "INPUTS": [
    {"NAME": "mode", "TYPE": "long", "DEFAULT": 0, "MIN": 0, "MAX": 2, "VALUES": [0, 1, 2],
     "LABELS": ["fissures", "cuts", "caustics"], "DESCRIPTION": "How the network is drawn."},
    {"NAME": "scale", "TYPE": "float", "DEFAULT": 4, "MIN": 1, "MAX": 24,
     "DESCRIPTION": "Cells of the network across the tile."},
    {"NAME": "stretch", "TYPE": "float", "DEFAULT": 1, "MIN": 0.25, "MAX": 4,
     "DESCRIPTION": "Width of a cell over its height."},
    {"NAME": "warp", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "How jagged the lines are; caustics curve instead."},
    {"NAME": "width", "TYPE": "float", "DEFAULT": 0.02, "MIN": 0, "MAX": 0.2,
     "DESCRIPTION": "Half the width of a line, in cells."},
    {"NAME": "glow", "TYPE": "float", "DEFAULT": 0.4, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "Strength of the halo, or of a cut's lit lip."},
    {"NAME": "breaks", "TYPE": "float", "DEFAULT": 0.3, "MIN": 0, "MAX": 1,
     "DESCRIPTION": "How much the lines thin out and vanish in places."},
    {"NAME": "motion", "TYPE": "float", "DEFAULT": 0.1, "MIN": 0, "MAX": 0.5,
     "DESCRIPTION": "How much fissures throb and caustics dance."},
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

uniform int u_mode, u_variant;
uniform float u_scale, u_stretch, u_warp, u_width, u_glow, u_breaks, u_motion;
uniform vec2 u_range;

vec3 colorOf(float tone) { return u_intensity * paletteColor(u_palette, u_range, tone); }

const int FISSURES = 0, CAUSTICS = 2;

// How much nearer the nearest of some circling points is than the second, which is 0 along the net between them.
// Rounding that minimum swells the net where its lines meet.
float causticNet(vec2 uv, vec2 cells, uint salt) {
    const float REACH = 1.1;  // no point outside the nine comes nearer
    vec2 p = uv * cells + 0.5;
    vec3 nearest = vec3(REACH);
    for (int i = 0; i < 9; i++) {
        float row = floor(p.y) + float(i / 3 - 1);
        vec2 inRow = p - vec2(rowStagger(row, cells), 0.0);
        vec2 site = vec2(floor(inRow.x) + float(i % 3 - 1), row);
        vec4 random = cellRandom(site, cells, salt);
        vec2 circling = rotated(orbit(u_time, 0.28 * u_motion), 2.0 * random.zw - 1.0);
        float range = distance(inRow, site + 0.5 + (random.xy - 0.5) * (0.8 - 0.8 * u_motion) + circling);
        nearest = min(nearest, vec3(range, max(nearest.xy, range)));
    }
    vec2 gaps = nearest.yz - nearest.x;
    return 0.5 * gaps.x * gaps.y / (gaps.y + 0.2);
}

// `vigour` is 1 where the lines are whole and 0 where they vanish. The fractal's cells are those of the network.
vec4 caustics(Fractal fractal, float vigour, float pixel) {
    fractal.octaves = 2;
    fractal.gain = 0.25;
    float net = causticNet(tileWarp(v_uv, 0.0, fractal, 0.4 * u_warp).uv, fractal.cells, fractal.salt);
    float halo = 0.5 * u_glow * bump(4.0 * net);
    float light = vigour * mix(halo, 1.0, 1.0 / (1.0 + squared(net / (u_width + 0.5 * pixel))));
    return premultiplied(colorOf(light), light);
}

vec4 fissure(float edge, float width, float heat, float pixel) {
    float line = lineCoverage(edge, width, 0.0, pixel);
    float halo = u_glow * bump(3.0 * edge) / (1.0 + squared(edge / (2.0 * u_width + 0.04)));
    float core = 1.0 - 0.35 * squared(min(edge / (width + pixel), 1.0));
    return premultiplied(colorOf(heat * mix(0.55 * halo, core, line)), mix(halo * heat, 1.0, line));
}

// A dark line, with one lip in the light and one in shade.
vec4 cut(float edge, vec2 normal, float width, float vigour, float pixel) {
    float lip = bump((edge - width) / (width + 2.0 * pixel)) * smoothstep(0.0, pixel, edge);
    float light = u_glow * vigour * lip * dot(normal, TO_LIGHT);
    vec4 line = premultiplied(colorOf(0.0), lineCoverage(edge, width, 0.0, pixel));
    return over(line, premultiplied(colorOf(inside(light, 0.05)), abs(light)));
}

void main() {
    vec2 cells = cellCount(u_scale, u_stretch);
    uint salt = saltOf(u_seed, u_variant);
    Fractal fractal = Fractal(cells, 3, 0.5, pixelSize(u_resolution), salt);
    float pixel = fractal.pixel * max(cells.x, cells.y);
    float patches = inside(tileNoise(v_uv, cells, salt + 8u, vec2(0.0)).x + 0.9 - u_breaks, 0.6);
    float vigour = mix(1.0, patches, min(3.0 * u_breaks, 1.0));
    if (u_mode == CAUSTICS) {
        outColor = caustics(fractal, vigour, pixel);
        return;
    }

    // The same network as tile_voronoi draws with this scale, stretch, warp and variant.
    Cell cell = voronoiCell(tileWarp(v_uv, 0.0, fractal, 0.25 * u_warp).uv, cells, 0.9, max(pixel, u_width), salt);
    float edge = max(cell.edge, 0.0);
    if (u_mode == FISSURES) {
        float heat = vigour * (0.8 + 0.35 * tileNoise(v_uv, cells, salt + 9u, orbit(u_time, u_motion)).x);
        outColor = fissure(edge, u_width * vigour, heat, pixel);
    } else {
        outColor = cut(edge, cell.normal, u_width * vigour, vigour, pixel);
    }
}
