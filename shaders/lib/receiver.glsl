// The records that biases edit.

// How far from the receiver, in texels along an axis, lies the centre of the farthest texel that
// the filter reads.
uniform float filter_reach;

// A point that asks whether it is lit.
struct Receiver {
    // From the surface, in world space. Normals are unit vectors on the viewer's side.
    vec3 position;
    vec3 on_surface; // The position before any bias moved it.
    vec3 position_dx; // The change of position per pixel, within the triangle.
    vec3 position_dy;
    vec3 face_normal;
    vec3 vertex_normal;
    vec2 pixel; // For noise.

    // From the projection.
    vec3 in_light; // `on_surface` in light space.
    Layer layer;
    vec3 to_light;
    float axial; // The distance along the layer's forward axis.
    vec2 texel_extent; // In scene units.
    float texel_size; // The longer of those two sides.

    // From the biases, which may also move `position`. Offsets are toward the light.
    float depth_offset; // In stored depth.
    float distance_offset; // In scene units.
    bool per_texel; // Whether each texel is compared with the depth of a plane, given by:
    vec2 depth_gradient; // Stored depth per texel.
    vec2 depth_margin; // Stored depth per texel of distance from the receiver.
    bool both_ways; // Whether the plane may also move a comparison away from the light.
    bool whole_texels; // Whether the receiver is taken to lie at its texel's centre.

    // For the filter: the biased point in map space.
    vec3 in_map;
};

Receiver receiver_at(vec3 position, vec3 position_dx, vec3 position_dy, vec3 face_normal, vec3 vertex_normal, vec2 pixel) {
    return Receiver(
        position, position, position_dx, position_dy, face_normal, vertex_normal, pixel,
        light_from_world(position), layer_at(0), direction_to_light(position), 0.0, vec2(0.0), 0.0,
        0.0, 0.0, false, vec2(0.0), vec2(0.0), false, false,
        vec3(0.0));
}

// The receiver, not yet biased, as one layer of the map sees it.
Receiver projected(Receiver receiver, int index) {
    receiver.layer = layer_at(index);
    receiver.axial = layer_from_light(index, receiver.in_light).z;
    receiver.texel_extent = texel_extent(receiver.layer, receiver.axial);
    receiver.texel_size = max(receiver.texel_extent.x, receiver.texel_extent.y);
    return receiver;
}

// How far a plane with this normal rises over one texel along each axis, in scene units. Lifting a
// point by `n` times this clears its own plane in every texel within `n`.
float rise_per_texel(Receiver receiver, vec3 normal) {
    return dot(abs((normal * receiver.layer.axes).xy), receiver.texel_extent);
}

// How far the receiver's face falls away from the light per unit along each of the map's axes.
// Neither tangent exceeds `steepest`, and a face that is turned from the light has none.
vec2 slope_across_map(Receiver receiver, float steepest) {
    vec3 normal = receiver.face_normal * receiver.layer.axes;
    vec3 in_layer = layer_from_light(receiver.layer.index, receiver.in_light);
    float facing = PERSPECTIVE ? -dot(normal, in_layer) / in_layer.z : -normal.z;
    return facing > 0.0 ? normal.xy / max(facing, 1.0 / steepest) : vec2(0.0);
}

// A bound, in scene units, on how far rounding moves a surface in the map: rasterisers snap
// vertices to 1/256 of a texel, and coordinates have 24 bits.
float position_rounding(Receiver receiver) {
    vec3 magnitude = abs(receiver.position) + abs(map_origin);
    return receiver.texel_size / 128.0 + 5e-7 * max(magnitude.x, max(magnitude.y, magnitude.z));
}

// A vertex on its way into the map.
struct Caster {
    vec3 position;
    vec3 normal; // The vertex normal, or zero if the mesh has none.
    vec3 to_light;
    Layer layer;
    float depth_offset; // In stored depth, away from the light.
};
