// What the camera sees, for techniques that ask for its depth or for sample lists.

// Takes positions relative to the camera.
uniform mat4 clip_from_camera;
// For each pixel, 1 where the irregular z-buffer found its ray blocked, and else 0.
uniform usampler2D traced_mask;

float view_depth_of(vec3 position) {
    return dot(position - camera_position, camera_forward);
}

// Where a point appears in the surface buffer, in pixels.
vec2 pixel_of(vec3 position) {
    vec4 clip = clip_from_camera * vec4(position - camera_position, 1.0);
    return (0.5 * clip.xy / clip.w + 0.5) * vec2(textureSize(surface_buffer, 0));
}

// The view depth that a pixel shows, or 0 for the background and outside the buffer.
float seen_depth(vec2 pixel) {
    vec2 inside = clamp(pixel, vec2(0.5), vec2(textureSize(surface_buffer, 0)) - 0.5);
    return all(lessThanEqual(abs(pixel - inside), vec2(0.5))) ? buffered_view_depth(ivec2(inside)) : 0.0;
}

// Whether the receiver is the surface that the buffer holds for its pixel. A see-through one is not.
bool is_on_screen(Receiver receiver) {
    float depth = view_depth_of(receiver.on_surface);
    return abs(buffered_view_depth(ivec2(receiver.pixel - tile_offset)) - depth) <= 1e-4 * depth + position_rounding(receiver);
}

float traced_lit(Receiver receiver) {
    bool is_blocked = texelFetch(traced_mask, ivec2(receiver.pixel - tile_offset), 0).x != 0u;
    return is_blocked || dot(receiver.face_normal, receiver.to_light) <= 0.0 ? 0.0 : 1.0;
}
