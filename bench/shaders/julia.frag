// An escape-time fractal: a very short loop body, and lanes that leave at any time.
#version 300 es
precision highp float;
precision highp int;
in vec2 v_uv;
uniform float u_time;
out vec4 outColor;

const float TAU = 6.2831853;

void main() {
    vec2 z = (v_uv - 0.5) * 3.0;
    vec2 c = vec2(-0.62, 0.43) + 0.03 * vec2(cos(TAU * u_time), sin(TAU * u_time));
    float n = 0.0;
    for (int i = 0; i < 100; i++) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        if (dot(z, z) > 16.0) break;
        n += 1.0;
    }
    outColor = vec4(0.5 + 0.5 * cos(3.0 + 0.15 * n + vec3(0.0, 0.6, 1.0)), 1.0);
}
