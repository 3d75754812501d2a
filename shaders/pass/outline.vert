// The twelve edges of a frustum, each as two triangles of a fixed width on screen.

uniform mat4 clip_from_camera;
// Bits 0, 1 and 2 of an index choose right, top and far.
uniform vec3 frustum_corners[8];
// Half the line's width, in clip space.
uniform vec2 line_half_width;
uniform float camera_near;

out float frag_view_depth;

void main() {
    int edge = gl_VertexID / 6;
    int axis = edge / 4;
    // The two other bits count through the edges that run along `axis`.
    int first = (edge & 1) << (axis + 1) % 3 | (edge >> 1 & 1) << (axis + 2) % 3;
    vec3 start = frustum_corners[first] - camera_position;
    vec3 end = frustum_corners[first | 1 << axis] - camera_position;

    // Widening needs both ends in front of the camera.
    vec2 depths = vec2(dot(start, camera_forward), dot(end, camera_forward));
    vec3 on_near_plane = mix(start, end, (camera_near - depths.x) / (depths.y - depths.x));
    vec4 clip_start = clip_from_camera * vec4(depths.x < camera_near ? on_near_plane : start, 1.0);
    vec4 clip_end = clip_from_camera * vec4(depths.y < camera_near ? on_near_plane : end, 1.0);
    vec2 along = normalize((clip_end.xy / clip_end.w - clip_start.xy / clip_start.w) / line_half_width);

    int corner = gl_VertexID % 6;
    bool is_end = corner == 2 || corner >= 4;
    vec4 clip = is_end ? clip_end : clip_start;
    vec2 sideways = vec2(-along.y, along.x) * line_half_width * (corner % 2 == 0 ? -1.0 : 1.0);
    frag_view_depth = max(is_end ? depths.y : depths.x, camera_near);
    gl_Position = max(depths.x, depths.y) < camera_near ? vec4(0.0) : vec4(clip.xy + sideways * clip.w, 0.0, clip.w);
}
