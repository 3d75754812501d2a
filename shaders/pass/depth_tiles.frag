// Reduces the surface buffer to the view depths in each tile, for fitting. Mirrors `render::fit::Tile`.

uniform int tile_side;
uniform usampler2D second_buffer;

// The nearest depth, the farthest, and a bit for each band of depths that holds a surface.
out uvec4 out_tile;

// Positive floats are ordered as their bits are, and their leading bits are a logarithm.
void include(uint depth) {
    // The background's 0 wraps round to the largest value.
    out_tile.x = min(out_tile.x, depth - 1u);
    out_tile.y = max(out_tile.y, depth);
    out_tile.z |= min(depth, 1u) << (depth >> BAND_SHIFT & 31u);
}

void main() {
    ivec2 corner = ivec2(gl_FragCoord.xy) * tile_side;
    ivec2 last = textureSize(surface_buffer, 0) - 1;
    out_tile = uvec4(0xffffffffu, 0u, 0u, 0u);
    for (int y = 0; y < tile_side; ++y) {
        for (int x = 0; x < tile_side; ++x) {
            ivec2 pixel = min(corner + ivec2(x, y), last);
            include(floatBitsToUint(buffered_view_depth(pixel)));
            if (HAS_SECOND_BUFFER) include(texelFetch(second_buffer, pixel, 0).x);
        }
    }
}
