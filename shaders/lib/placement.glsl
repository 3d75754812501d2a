// How exported vertex shaders place a mesh: with one matrix, as a plain renderer does.

uniform mat4 world_from_model;

vec3 placed_position() {
    return (world_from_model * vec4(in_position, 1.0)).xyz;
}

// Zero if the mesh has no normals.
vec3 placed_normal() {
    return unit_or(transpose(inverse(mat3(world_from_model))) * in_normal, vec3(0.0));
}
