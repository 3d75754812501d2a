// Reduces the surface buffer to the nearest and farthest view depth in each tile, for fitting.

uniform int tile_side;
uniform usampler2D second_buffer;

out vec2 out_range;

void include(float depth) {
    out_range = vec2(depth > 0.0 ? min(out_range.x, depth) : out_range.x, max(out_range.y, depth));
}

void main() {
    ivec2 corner = ivec2(gl_FragCoord.xy) * tile_side;
    ivec2 last = textureSize(surface_buffer, 0) - 1;
    out_range = vec2(3e38, 0.0);
    for (int y = 0; y < tile_side; ++y) {
        for (int x = 0; x < tile_side; ++x) {
            ivec2 pixel = min(corner + ivec2(x, y), last);
            include(buffered_view_depth(pixel));
            if (HAS_SECOND_BUFFER) include(uintBitsToFloat(texelFetch(second_buffer, pixel, 0).x));
        }
    }
}
