// A ray march with normals and a soft shadow behind a branch.
#version 300 es
precision highp float;
precision highp int;
in vec2 v_uv;
uniform float u_time;
out vec4 outColor;

const float TAU = 6.2831853;

float box(vec3 p, vec3 size) {
    vec3 q = abs(p) - size;
    return length(max(q, 0.0)) + min(max(q.x, max(q.y, q.z)), 0.0);
}

float blend(float a, float b, float k) {
    float h = clamp(0.5 + 0.5 * (b - a) / k, 0.0, 1.0);
    return mix(b, a, h) - k * h * (1.0 - h);
}

float scene(vec3 p) {
    float ball = length(p - vec3(0.8 * sin(TAU * u_time), 0.3, 0.0)) - 0.5;
    return min(p.y + 0.6, blend(ball, box(p, vec3(0.4)) - 0.05, 0.3));
}

vec3 normalAt(vec3 p) {
    vec2 e = vec2(0.002, 0.0);
    return normalize(vec3(scene(p + e.xyy) - scene(p - e.xyy), scene(p + e.yxy) - scene(p - e.yxy),
                          scene(p + e.yyx) - scene(p - e.yyx)));
}

float shadow(vec3 from, vec3 towards) {
    float light = 1.0, t = 0.03;
    for (int i = 0; i < 24; i++) {
        float d = scene(from + towards * t);
        light = min(light, 8.0 * d / t);
        t += clamp(d, 0.02, 0.3);
        if (light < 0.01 || t > 3.0) break;
    }
    return clamp(light, 0.0, 1.0);
}

void main() {
    vec3 eye = vec3(0.3, 0.8, -3.0), ray = normalize(vec3(v_uv - vec2(0.55, 0.75), 1.0));
    float t = 0.0;
    for (int i = 0; i < 80; i++) {
        float d = scene(eye + ray * t);
        t += d;
        if (d < 0.001 || t > 10.0) break;
    }
    vec3 colour = vec3(0.6, 0.7, 0.9);
    if (t < 10.0) {
        vec3 p = eye + ray * t, n = normalAt(p), sun = normalize(vec3(0.6, 0.7, -0.4));
        float diffuse = max(dot(n, sun), 0.0) * shadow(p, sun);
        float shine = pow(max(dot(reflect(ray, n), sun), 0.0), 24.0);
        colour = mix(colour, vec3(0.1, 0.12, 0.2) + vec3(0.9, 0.7, 0.5) * diffuse + 0.4 * shine, exp(-0.02 * t * t));
    }
    outColor = vec4(pow(colour, vec3(0.4545)), 1.0);
}
