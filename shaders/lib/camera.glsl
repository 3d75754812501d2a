// The camera's rays. Uniforms are set by `render::Viewport`.

uniform vec3 camera_position;
uniform vec3 camera_forward;
// A function of (x, y, 1) in the target's pixels: a ray's origin relative to an orthographic camera,
// and else its direction, which advances one unit of view depth.
uniform mat3 ray_from_pixel;
uniform vec2 tile_size;
// Where the target lies in the whole picture, from its bottom left, when that is drawn in tiles.
uniform vec2 tile_offset;
uniform vec2 picture_size;

vec3 ray_origin(vec2 pixel) {
    return ORTHOGRAPHIC ? camera_position + ray_from_pixel * vec3(pixel, 1.0) : camera_position;
}

vec3 ray_direction(vec2 pixel) {
    return ORTHOGRAPHIC ? camera_forward : ray_from_pixel * vec3(pixel, 1.0);
}

vec3 position_at(vec2 pixel, float view_depth) {
    return ray_origin(pixel) + ray_direction(pixel) * view_depth;
}

// How the point that a ray meets moves over a plane, per pixel along x (axis 0) or y (axis 1).
vec3 position_derivative(vec3 direction, float view_depth, vec3 normal, int axis) {
    vec3 sideways = ray_from_pixel[axis] * (ORTHOGRAPHIC ? 1.0 : view_depth);
    return sideways - direction * (dot(normal, sideways) / min(dot(normal, direction), -1e-4));
}
