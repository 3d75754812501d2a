// The least vertex shader for an exported forward pass.

uniform mat4 clip_from_world;

out vec3 frag_position;
out vec3 frag_normal;

void main() {
    frag_position = placed_position();
    frag_normal = placed_normal();
    gl_Position = clip_from_world * vec4(frag_position, 1.0);
}
