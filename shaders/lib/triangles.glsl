// The triangle behind each texel, for filters that ask for triangle IDs.

// Per texel: the instance plus 1, or 0 for none, and the triangle within its mesh.
uniform usampler2DArray triangle_map;
// The scene's instances, triangles and vertices, laid out by `render::pass::TriangleTable`.
uniform usampler2D triangle_table;

uvec2 triangle_in(Layer layer, vec2 position) {
    each_record_fetch();
    return texelFetch(triangle_map, ivec3(clamp(position, 0.0, map_size - 1.0), layer.index), 0).xy;
}

uvec4 table_entry(uint index) {
    each_record_fetch();
    return texelFetch(triangle_table, ivec2(index & 4095u, index >> 12), 0);
}

// The corners of a triangle in world space, as columns, and whether its material has holes.
mat3 corners_of(uvec2 id, out bool is_cut_out) {
    uint instance = 4u * (id.x - 1u);
    uvec4 mesh = table_entry(instance + 3u);
    uvec4 vertices = table_entry(mesh.x + id.y);
    is_cut_out = mesh.y != 0u;
    mat3x4 rows = mat3x4(
        uintBitsToFloat(table_entry(instance)), uintBitsToFloat(table_entry(instance + 1u)),
        uintBitsToFloat(table_entry(instance + 2u)));
    return mat3(
        uintBitsToFloat(table_entry(vertices.x)) * rows, uintBitsToFloat(table_entry(vertices.y)) * rows,
        uintBitsToFloat(table_entry(vertices.z)) * rows);
}
