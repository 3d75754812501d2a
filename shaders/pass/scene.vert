// Geometry as the camera sees it.

// Takes positions relative to the camera, which keeps them precise where it matters most.
uniform mat4 clip_from_camera;

// Passes that draw the same triangles must cover the same pixels.
invariant gl_Position;
out vec3 frag_from_camera;
out float frag_view_depth;
out vec3 frag_normal;
out vec2 frag_uv0;
out vec2 frag_uv1;
out vec4 frag_color;
flat out uvec2 frag_instance;

void main() {
    frag_from_camera = world_position() - camera_position;
    frag_view_depth = dot(frag_from_camera, camera_forward);
    frag_normal = world_normal();
    frag_uv0 = in_uv0;
    frag_uv1 = in_uv1;
    frag_color = in_color;
    frag_instance = in_instance;
    gl_Position = clip_from_camera * vec4(frag_from_camera, 1.0);
}
