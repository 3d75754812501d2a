// Vertex attributes. Locations agree with `gl::Mesh`.

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec2 in_uv0;
layout(location = 3) in vec2 in_uv1;
layout(location = 4) in vec4 in_color;
// The rows of world_from_model.
layout(location = 5) in vec4 in_row_x;
layout(location = 6) in vec4 in_row_y;
layout(location = 7) in vec4 in_row_z;
// The instance's identifier, and where its triangles start in a mesh that merges several.
layout(location = 8) in uvec2 in_instance;

vec3 world_position() {
    vec4 position = vec4(in_position, 1.0);
    return vec3(dot(in_row_x, position), dot(in_row_y, position), dot(in_row_z, position));
}

vec3 world_normal() {
    if (!HAS_NORMALS) return vec3(0.0);
    // The cofactor matrix is the inverse transpose times the determinant.
    vec3 x = cross(in_row_y.xyz, in_row_z.xyz);
    vec3 y = cross(in_row_z.xyz, in_row_x.xyz);
    vec3 z = cross(in_row_x.xyz, in_row_y.xyz);
    return normalize(in_normal * mat3(x, y, z) / dot(in_row_x.xyz, x));
}
