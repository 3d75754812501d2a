// The map as it lies on the scene: its grid, its density, or which layer serves each pixel.

uniform sampler2D visibility_buffer;

out vec4 out_color;

// A checkerboard with cells of `side` texels, which fades out before it would alias.
float checker(vec2 texel, vec2 texels_per_pixel, float side) {
    vec2 cell = floor(texel / side);
    float sharpness = 1.0 - smoothstep(0.25, 0.7, max(texels_per_pixel.x, texels_per_pixel.y) / side);
    return (mod(cell.x + cell.y, 2.0) * 2.0 - 1.0) * sharpness;
}

void main() {
    Surface surface = surface_here();
    float share;
    Layer layer = layer_at(layer_for(light_from_world(surface.position), share));
    vec2 per_x = map_derivative(layer, surface.position, surface.position_dx).xy;
    vec2 per_y = map_derivative(layer, surface.position, surface.position_dy).xy;

    vec3 tint = mix(legend_colors[min(layer.index + 1, 7)], legend_colors[layer.index], share);
    if (SHOW_GRID) {
        vec2 texel = map_from_world(layer, surface.position).xy;
        vec2 footprint = abs(per_x) + abs(per_y);
        tint = mix(vec3(0.8), tint, 0.3) * (1.0 + 0.14 * checker(texel, footprint, 1.0) + 0.07 * checker(texel, footprint, 16.0));
    }
    if (SHOW_DENSITY) {
        // The legend's five colours stand for 1/4, 1/2, 1, 2 and 4 texels along a pixel.
        tint = legend_ramp(0.5 * log2(abs(per_x.x * per_y.y - per_x.y * per_y.x)) + 2.0);
    }
    if (texels_inside(layer, surface.position) < 0.0) tint = vec3(0.35);

    float facing = step(0.0, dot(surface.vertex_normal, direction_to_light(surface.position)));
    float lit = texelFetch(visibility_buffer, ivec2(gl_FragCoord.xy), 0).r * facing;
    out_color = vec4(surface.view_depth > 0.0 ? tint * (0.3 + 0.75 * clay(surface)) * mix(0.55, 1.0, lit) : DIAGRAM_BACKDROP, 1.0);
}
