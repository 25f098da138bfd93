// A folded fractal: plain arithmetic in a long loop that every lane finishes.
#version 300 es
precision highp float;
precision highp int;
in vec2 v_uv;
uniform float u_time;
out vec4 outColor;

const float TAU = 6.2831853;

void main() {
    vec3 p = vec3(v_uv * 0.5, 0.2) + 0.02 * vec3(cos(TAU * u_time), sin(TAU * u_time), 0.0);
    float glow = 0.0, before = 0.0;
    for (int i = 0; i < 8; i++) {
        float size = dot(p, p);
        p = abs(p) / (size + 0.3) - vec3(0.5, 0.4, 0.6);
        glow += abs(size - before);
        before = size;
    }
    outColor = vec4(glow * vec3(0.2, 0.3, 0.5), 1.0);
}
