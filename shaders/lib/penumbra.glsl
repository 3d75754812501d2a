// What the filters for lights of real size share.
//
// A projection keeps lines straight, so the rays from a receiver to the light's disc are a straight
// cone in map space, even for a lamp. A "height" is stored depth, counted from the receiver toward the light.

// A sun's angular radius in radians, or a lamp's radius in scene units.
uniform float light_size;

struct Cone {
    mat2 spread; // Takes a point of the light's unit disc to the texels that its ray moves per unit of height.
    float radius; // The most texels per unit of height.
};

Cone cone_to_light(Receiver receiver) {
    float tangent = PERSPECTIVE ? light_size / distance(map_origin, receiver.position) : tan(light_size);
    vec3 right = normalize(cross(receiver.layer.axes[1], receiver.to_light));
    vec3 up = cross(receiver.to_light, right);
    float height_per_unit = -map_derivative(receiver.layer, receiver.position, receiver.to_light).z;
    mat2 spread = (tangent / height_per_unit) * mat2(
        map_derivative(receiver.layer, receiver.position, right).xy,
        map_derivative(receiver.layer, receiver.position, up).xy);
    return Cone(spread, max(length(spread[0]), length(spread[1])));
}

// The height of what the texel at `position` holds, or 0 if that does not stand over the receiver.
float blocker_height(Receiver receiver, vec2 position) {
    vec2 centre = floor(position) + 0.5;
    float depth = receiver_depth(receiver, centre);
    float stored = stored_depth(receiver.layer, centre);
    each_record_tap(centre, depth);
    return stored < depth ? receiver.in_map.z - stored : 0.0;
}

// The heights of the blockers in or near a cone. All are 0 if there are none.
struct Blockers {
    float mean;
    float lowest;
    float highest;
    bool fill_cone; // Whether every sample that could have met them did.
};

// Hands the views a blocker's distance in scene units, and the penumbra's radius in texels.
void report_penumbra(Receiver receiver, Cone cone, float height) {
    float axial = distance_from_depth(receiver.layer, receiver.in_map.z - height);
    each_record_penumbra(height > 0.0 ? receiver.axial - axial : 0.0, height * cone.radius);
}

// A blocker this many times as far out as the cone's side still counts. The samples are sparse, so
// those just outside are often the only sign of an edge just inside.
const float SEARCH_SLACK = 1.6;

// Searches the cone up to the near plane. A low blocker matters only close to the axis, so the
// samples crowd there: their distance from it grows as the square of their number.
Blockers find_blockers(Receiver receiver, Cone cone, int count) {
    vec2 direction = rotation(TURN * pixel_noise(receiver))[0];
    float sum = 0.0, total = 0.0, lowest = 1.0, highest = 0.0, nearest_gap = 1.0;
    for (int index = 0; index < count; ++index) {
        float share = float(index) / float(count);
        // The height at which the cone's side passes over this sample.
        float side = share * share * receiver.in_map.z;
        float height = blocker_height(receiver, receiver.in_map.xy + cone.spread * direction * side);
        bool counts = height * SEARCH_SLACK > side;
        sum += counts ? height : 0.0;
        total += counts ? 1.0 : 0.0;
        lowest = counts ? min(lowest, height) : lowest;
        highest = counts ? max(highest, height) : highest;
        nearest_gap = height > 0.0 ? nearest_gap : min(nearest_gap, side);
        direction = GOLDEN_TURN * direction;
    }
    Blockers blockers = Blockers(sum / max(total, 1.0), min(lowest, highest), highest, nearest_gap > 2.0 * highest);
    report_penumbra(receiver, cone, blockers.mean);
    return blockers;
}
