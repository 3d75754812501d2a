// Geometry as one layer of the shadow map sees it.

// Takes positions relative to `map_origin`, but on the world's axes.
uniform mat4 clip_from_relative;
uniform int drawn_layer;

// The second surface is found by comparing with depths that another program drew.
invariant gl_Position;
out vec2 frag_uv0;
out vec2 frag_uv1;
out vec4 frag_color;
flat out uvec2 frag_instance;

void main() {
    vec3 position = world_position();
    Caster caster = Caster(position, world_normal(), direction_to_light(position), layer_at(drawn_layer), 0.0);
    each_bias_caster(caster);
    gl_Position = clip_from_relative * vec4(caster.position - map_origin, 1.0);
    // Clip space spans twice the range of stored depth.
    gl_Position.z += 2.0 * caster.depth_offset * gl_Position.w;
    frag_uv0 = in_uv0;
    frag_uv1 = in_uv1;
    frag_color = in_color;
    frag_instance = in_instance;
}
