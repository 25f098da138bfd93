#version 300 es
precision highp float;
#define TWICE(x) ((x) + (x))
#if defined(GL_ES) && __VERSION__ >= 300
struct Light { vec3 colour; int steps[2]; };
#endif
uniform Light u_lights[2];
uniform sampler2D u_picture;
uniform float u_time;
in vec2 v_uv;
out vec4 colour;

bool advance(inout ivec2 cell, out uint bits) {
    bits = uint(cell.x % 3) << 2 ^ packHalf2x16(v_uv);
    return ++cell.y > 2;
}

void main() {
    mat2 turn = inverse(mat2(cos(u_time), v_uv.x, -v_uv.y, 1.0));
    ivec2 cell = ivec2(gl_FragCoord.xy);
    uint bits;
    float sums[3] = float[](0.0, dFdx(v_uv.x), fwidth(v_uv.y));
    do {
        switch (cell.x) {
        case 0: sums[cell.y] += 0.1;
        case 1: continue;
        default: if (cell.y > 5) discard;
        }
    } while (!advance(cell, bits));
    for (int i = 0; i < u_lights[cell.x & 1].steps[1]; ++i) turn *= turn;
    colour = vec4(TWICE(turn * v_uv), sums[int(bits) / 7 % 3], 1.0) + texture(u_picture, v_uv).wzyx;
}
