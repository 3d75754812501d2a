// Depth comparisons, for filters. Positions are in texels, and a texel is lit when the receiver is
// at or before the stored depth.

// The map, read raw with nearest filtering and clamped to its edge.
uniform sampler2DArray depth_map;
// The same texture, read with LEQUAL comparison and linear filtering.
uniform sampler2DArrayShadow depth_map_compared;

float stored_depth(Layer layer, vec2 position) {
    each_record_fetch();
    return textureLod(depth_map, vec3(position * (1.0 / map_size), layer.index), 0.0).r;
}

// The depths of the four texels that meet at `corner`, in `textureGather`'s order: the offsets
// (-,+), (+,+), (+,-), (-,-).
vec4 stored_quad(Layer layer, vec2 corner) {
#if __VERSION__ >= 400
    each_record_fetch();
    return textureGather(depth_map, vec3(corner * (1.0 / map_size), layer.index));
#else
    return vec4(
        stored_depth(layer, corner + vec2(-0.5, 0.5)), stored_depth(layer, corner + vec2(0.5, 0.5)),
        stored_depth(layer, corner + vec2(0.5, -0.5)), stored_depth(layer, corner + vec2(-0.5, -0.5)));
#endif
}

// The depth that the receiver has at another position in the map.
float receiver_depth(Receiver receiver, vec2 position) {
    if (!receiver.per_texel) return receiver.in_map.z;
    vec2 offset = position - (receiver.whole_texels ? floor(receiver.in_map.xy) + 0.5 : receiver.in_map.xy);
    float along_plane = dot(receiver.depth_gradient, offset);
    float margin = dot(receiver.depth_margin, abs(offset));
    return min(receiver.in_map.z + (receiver.both_ways ? along_plane : min(along_plane, 0.0)) - margin, 1.0);
}

// One comparison, with the texel that holds `position`.
float texel_lit(Receiver receiver, vec2 position) {
    vec2 centre = floor(position) + 0.5;
    float depth = receiver_depth(receiver, centre);
    each_record_tap(centre, depth);
    return step(depth, stored_depth(receiver.layer, centre));
}

// Four comparisons, each at its own texel's centre, in the order of `stored_quad`.
vec4 quad_lit(Receiver receiver, vec2 corner) {
    vec4 depths = vec4(
        receiver_depth(receiver, corner + vec2(-0.5, 0.5)), receiver_depth(receiver, corner + vec2(0.5, 0.5)),
        receiver_depth(receiver, corner + vec2(0.5, -0.5)), receiver_depth(receiver, corner + vec2(-0.5, -0.5)));
    each_record_quad(corner, depths);
    return step(depths, stored_quad(receiver.layer, corner));
}

// The GPU's own bilinear blend of the four comparisons around `position`.
float hardware_lit(Receiver receiver, vec2 position) {
    // All four texels meet one depth, which must suit the one that lies farthest up the receiver's plane.
    vec2 corner = floor(position + 0.5);
    vec2 rise = 0.5 * (abs(receiver.depth_gradient) + receiver.depth_margin);
    float depth = receiver.in_map.z;
    if (receiver.per_texel && !receiver.whole_texels) depth = receiver_depth(receiver, corner) - rise.x - rise.y;
    each_record_quad(corner, vec4(depth));
    each_record_fetch();
    return texture(depth_map_compared, vec4(position * (1.0 / map_size), receiver.layer.index, depth));
}

// The weighted sum of the four comparisons around `corner`, given the weights of the low and the high
// column and row. Gathering needs no divisions, and keeps the weights exact where a GPU's own have 8 bits.
float gathered_lit(Receiver receiver, vec2 corner, vec2 low, vec2 high) {
    vec4 lit = quad_lit(receiver, corner);
    return low.y * (low.x * lit.w + high.x * lit.z) + high.y * (low.x * lit.x + high.x * lit.y);
}

// The same sum as one hardware tap, unless a bias asks for a depth per texel.
float weighted_lit(Receiver receiver, vec2 corner, vec2 low, vec2 high) {
    vec2 both = low + high;
    if (!receiver.per_texel) return both.x * both.y * hardware_lit(receiver, corner - 0.5 + high / both);
    return gathered_lit(receiver, corner, low, high);
}

// A weighted sum of comparisons as a share. Weights round, so the ends are pinned to exactly 0 and 1.
float share_lit(float sum, float total_weight) {
    return clamp(sum * (1.000002 / total_weight) - 1e-6, 0.0, 1.0);
}
