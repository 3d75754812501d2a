/*---
role = "filter"
title = "Exact (triangle IDs)"
order = 300
summary = """The map also holds the triangle in each texel, and the shadow ray is tested against those in the
nearest 3x3. Edges are exact at any zoom. A triangle that no texel's centre fell on is missed, so dense meshes fray
and thin casters break up. Cut-out materials fall back to their texels."""
credit = "After Dai et al. 2008"
needs = ["depth", "triangle-ids"]
reach = { texels = 1.5 }
---*/

// Of the 3x3 texels, counted along rows, the four that touch the middle one's low corner.
const int LOW_QUAD = 1 | 2 | 8 | 16;

vec2 neighbour(Receiver receiver, int index) {
    return floor(receiver.in_map.xy) + vec2(index % 3, index / 3) - 0.5;
}

float lookup(Receiver receiver) {
    // Only a texel that is nearer to the light than the receiver is worth a ray test.
    int blocked = 0;
    for (int index = 0; index < 9; ++index) {
        blocked |= texel_lit(receiver, neighbour(receiver, index)) < 0.5 ? 1 << index : 0;
    }
    // Inside a shadow, the triangle on the ray may be hidden or too small for the map, so texels decide.
    ivec2 side = ivec2(step(0.5, fract(receiver.in_map.xy)));
    int around = LOW_QUAD << (side.x + 3 * side.y);
    bool is_shadowed = (blocked & around) == around || dot(receiver.face_normal, receiver.to_light) <= 0.0;

    vec3 origin = shadow_ray_origin(receiver);
    for (int pending = blocked; pending != 0 && !is_shadowed; pending &= pending - 1) {
        int index = int(log2(float(pending & -pending)) + 0.5);
        bool is_cut_out;
        mat3 corners = corners_of(triangle_in(receiver.layer, neighbour(receiver, index)), is_cut_out);
        vec3 weights;
        is_shadowed = blocks_ray(origin, corners[0], corners[1], corners[2], weights) && (!is_cut_out || (blocked & 16) != 0);
    }
    return is_shadowed ? 0.0 : 1.0;
}
