// Tiles of arcs, antialiased with derivatives: a very short shader.
#version 300 es
precision highp float;
precision highp int;
in vec2 v_uv;
uniform float u_time;
out vec4 outColor;

const float TAU = 6.2831853;

void main() {
    vec2 p = v_uv * 10.0;
    uvec2 cell = uvec2(p);
    vec2 f = fract(p) - 0.5;
    if (((cell.x * 0x9E3779B1u ^ cell.y * 0x85EBCA77u) >> 13 & 1u) == 1u) f.x = -f.x;
    f -= f.x + f.y > 0.0 ? 0.5 : -0.5;
    float d = abs(length(f) - 0.5) - 0.1 - 0.04 * sin(TAU * (u_time + v_uv.x));
    float line = 1.0 - smoothstep(-fwidth(d), fwidth(d) + 1e-4, d);
    outColor = vec4(mix(vec3(0.1, 0.15, 0.25), vec3(0.9, 0.7, 0.3), line), 1.0);
}
