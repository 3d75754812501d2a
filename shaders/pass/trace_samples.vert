// Hands casters to the geometry shader in world space.

out vec3 vertex_position;
out vec4 vertex_uvs;
out float vertex_alpha;

void main() {
    vertex_position = world_position();
    vertex_uvs = CUT_OUT ? vec4(in_uv0, in_uv1) : vec4(0.0);
    vertex_alpha = CUT_OUT ? in_color.a : 1.0;
}
