// `depth.vert` for an export, which places a mesh with one matrix.

// Positions are taken from here, which keeps them precise in a scene that lies far from its origin.
uniform vec3 scene_origin;
// Takes positions relative to `map_origin`.
uniform mat4 clip_from_relative;
uniform int drawn_layer;

void main() {
    vec3 position = placed_position() - scene_origin;
    Caster caster = Caster(position, placed_normal(), direction_to_light(position), layer_at(drawn_layer), 0.0);
    each_bias_caster(caster);
    gl_Position = clip_from_relative * vec4(caster.position - map_origin, 1.0);
    // Clip space spans twice the range of stored depth.
    gl_Position.z += 2.0 * caster.depth_offset * gl_Position.w;
}
