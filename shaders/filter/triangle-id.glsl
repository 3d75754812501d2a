/*---
role = "filter"
title = "Exact (triangle IDs)"
order = 300
summary = """The map also holds the triangle in each texel, and the shadow ray is tested against those in the
nearest 3x3 and those listed beside them. Edges are exact at any zoom. Other triangles are missed, so dense meshes
fray and thin casters break up. Cut-out materials fall back to their texels."""
credit = "After Dai et al. 2008"
needs = ["depth", "triangle-ids"]
reach = { texels = 1.5 }
---*/

// Meshes mostly list neighbours together, so testing this many triangles either side of a texel's own
// finds many that were too thin for the map.
const uint LISTED_NEIGHBOURS = 2u;

vec2 neighbour(Receiver receiver, int index) {
    return floor(receiver.in_map.xy) + vec2(index % 3, index / 3) - 0.5;
}

// Whether the ray meets the triangle `id` or one of those listed beside it.
bool meets_triangles(vec3 origin, uvec2 id, out bool is_cut_out) {
    MeshInstance instance = instance_in_table(id.x);
    is_cut_out = instance.is_cut_out;
    uint end = min(id.y + LISTED_NEIGHBOURS + 1u, instance.triangle_count);
    bool is_hit = false;
    for (uint triangle = id.y - min(id.y, LISTED_NEIGHBOURS); triangle < end && !is_hit; ++triangle) {
        mat3 corners = corners_of(instance, triangle);
        vec3 weights;
        is_hit = blocks_ray(origin, corners[0], corners[1], corners[2], weights);
    }
    return is_hit;
}

float lookup(Receiver receiver) {
    // Only a texel that is nearer to the light than the receiver is worth a ray test.
    int candidates = 0;
    float covered = 0.0;
    for (int index = 0; index < 9; ++index) {
        vec2 centre = neighbour(receiver, index);
        vec2 weight = max(1.0 - abs(centre - receiver.in_map.xy), 0.0);
        float blocked = 1.0 - texel_lit(receiver, centre);
        candidates |= int(blocked) << index;
        covered += weight.x * weight.y * blocked;
    }
    // Inside a shadow, the triangle on the ray may be hidden behind others, so texels decide.
    bool is_shadowed = covered > 0.999 || dot(receiver.face_normal, receiver.to_light) <= 0.0;

    vec3 origin = shadow_ray_origin(receiver);
    for (; candidates != 0 && !is_shadowed; candidates &= candidates - 1) {
        int lowest_bit = int(log2(float(candidates & -candidates)) + 0.5);
        bool is_cut_out;
        bool is_hit = meets_triangles(origin, triangle_in(receiver.layer, neighbour(receiver, lowest_bit)), is_cut_out);
        is_shadowed = is_hit && (!is_cut_out || covered > 0.5);
    }
    return is_shadowed ? 0.0 : 1.0;
}
