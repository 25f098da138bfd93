float zoom = 2.0 + sin(0.3);
void mainImage(out vec4 colour, in vec2 place) {
    vec2 uv = place / iResolution.xy * zoom;
    colour = vec4(fract(uv + iTime), texture(iChannel0, uv).x, 1);
}
