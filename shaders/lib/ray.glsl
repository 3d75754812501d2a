// Exact tests of a shadow ray against triangles.

// Where the ray from a receiver starts: just off its surface, whatever the biases did. Rasterisers
// snap vertices, which moves what a pixel sees by a small share of the pixel.
vec3 shadow_ray_origin(Receiver receiver) {
    float pixel_size = min(length(receiver.position_dx), length(receiver.position_dy));
    vec3 magnitude = abs(receiver.on_surface);
    float clearance = pixel_size / 128.0 + 1e-6 * max(magnitude.x, max(magnitude.y, magnitude.z));
    // Rising along the ray, and not the normal, leaves every shadow where it is.
    return receiver.on_surface + receiver.to_light * (clearance / max(dot(receiver.face_normal, receiver.to_light), 0.01));
}

// Whether a triangle lies between `origin` and the light's centre, and the barycentric weights there.
bool blocks_ray(vec3 origin, vec3 first, vec3 second, vec3 third, out vec3 weights) {
    vec3 ray = PERSPECTIVE ? map_origin - origin : -map_axes[2];
    vec3 a = first - origin, b = second - origin, c = third - origin;
    // Neighbours get the same volume for the edge that they share, with opposite signs, so no ray slips
    // between them. Crossing with the edge itself keeps small, distant triangles from cancelling.
    vec3 volumes = ray * mat3(cross(b + c, third - second), cross(c + a, first - third), cross(a + b, second - first));
    bool is_inside = all(greaterThanEqual(volumes, vec3(0.0))) || all(lessThanEqual(volumes, vec3(0.0)));
    weights = volumes / (volumes.x + volumes.y + volumes.z);

    vec3 normal = cross(second - first, third - first);
    float approach = dot(normal, ray);
    float height = dot(normal, a) * sign(approach);
    // A plane that passes within its own rounding of the origin is the receiver's.
    float rounding = 5e-7 * dot(abs(normal), max(abs(a), max(abs(b), abs(c))));
    return is_inside && height > rounding && (!PERSPECTIVE || height < abs(approach));
}
