// The camera's rays. Uniforms are set by `render::Viewport`.

uniform vec3 camera_position;
uniform vec3 camera_forward;
// Each is a function of (x, y, 1) in the target's pixels. Origins are relative to the camera, and a
// direction advances one unit of view depth.
uniform mat3 ray_origins;
uniform mat3 ray_directions;
// Where the target lies in the whole picture, from its bottom left, when that is drawn in tiles.
uniform vec2 tile_offset;
uniform vec2 picture_size;

vec3 ray_direction(vec2 pixel) {
    return ray_directions * vec3(pixel, 1.0);
}

vec3 position_at(vec2 pixel, float view_depth) {
    return camera_position + (ray_origins * vec3(pixel, 1.0) + ray_direction(pixel) * view_depth);
}

// How the point that a pixel sees moves over a plane, per pixel along x (axis 0) or y (axis 1).
vec3 position_derivative(vec2 pixel, float view_depth, vec3 normal, int axis) {
    vec3 direction = ray_direction(pixel);
    vec3 sideways = ray_origins[axis] + ray_directions[axis] * view_depth;
    return sideways - direction * (dot(normal, sideways) / min(dot(normal, direction), -1e-4));
}
