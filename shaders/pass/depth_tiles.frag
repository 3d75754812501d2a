// Reduces the surface buffer to the view depths in each tile, for fitting. Mirrors `render::fit::Tile`.

uniform int side;
uniform usampler2D see_through_depths;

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
    vec2 corner = floor(gl_FragCoord.xy) * float(side) + 0.5;
    vec2 uv_per_pixel = 1.0 / tile_size;
    out_tile = uvec4(0xffffffffu, 0u, 0u, 0u);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            // The sampler clamps what lies past the buffer's edge.
            vec2 uv = (corner + vec2(x, y)) * uv_per_pixel;
            uint opaque = textureLod(surface_buffer, uv, 0.0).x;
            uint see_through = HAS_SEE_THROUGH ? textureLod(see_through_depths, uv, 0.0).x : 0u;
            include(opaque);
            include(see_through - 1u < opaque - 1u ? see_through : 0u);
        }
    }
}
