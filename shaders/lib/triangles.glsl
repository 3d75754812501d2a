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

struct MeshInstance {
    mat3x4 transform; // Its columns are the rows of world_from_model.
    uint first_triangle;
    uint triangle_count;
    bool is_cut_out;
};

// Takes the first part of an ID.
MeshInstance instance_in_table(uint number) {
    uint first = 4u * (number - 1u);
    mat3x4 transform = mat3x4(
        uintBitsToFloat(table_entry(first)), uintBitsToFloat(table_entry(first + 1u)),
        uintBitsToFloat(table_entry(first + 2u)));
    uvec4 mesh = table_entry(first + 3u);
    return MeshInstance(transform, mesh.x, mesh.y, mesh.z != 0u);
}

// The corners of a triangle in world space, as columns.
mat3 corners_of(MeshInstance instance, uint triangle) {
    uvec4 vertices = table_entry(instance.first_triangle + triangle);
    return mat3(
        uintBitsToFloat(table_entry(vertices.x)) * instance.transform,
        uintBitsToFloat(table_entry(vertices.y)) * instance.transform,
        uintBitsToFloat(table_entry(vertices.z)) * instance.transform);
}
