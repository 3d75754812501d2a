/*---
role = "bias"
title = "Auto"
order = 0
summary = """Nothing to tune. Each texel is compared with the receiver's own plane, less a narrow cone for creases
and bends and a bound on rounding, so the bias follows texel size, kernel, slope, depth format and scene scale.
Casters within a few texels of the receiver along the light lose some of their shadow."""
credit = "After Isidoro 2006 and Dou et al. 2014"
---*/

// Slopes are tangents. Past this one, the light grazes too closely for a plane to say anything.
const float STEEPEST = 24.0;
// How steeply another surface may rise from a crease without shadowing it: a little over 45 degrees.
const float CREASE = 1.2;
// How far a surface may bend toward the light under the filter, in radians.
const float BEND = 0.05;
// How far the faces on a terminator are lifted, in widths of the filter.
const float TERMINATOR_LIFT = 2.0;

void bias(inout Receiver receiver) {
    // A coarse mesh turns its faces from the light before its shading does, and the map would draw
    // those facets. Lifting them toward the smooth surface that they stand for rounds that edge.
    float face_cosine = dot(receiver.face_normal, receiver.to_light);
    float vertex_cosine = dot(receiver.vertex_normal, receiver.to_light);
    float past_terminator = clamp(1.0 - face_cosine * STEEPEST, 0.0, 1.0) * clamp(vertex_cosine * 50.0, 0.0, 1.0);
    float lift = past_terminator * TERMINATOR_LIFT * (filter_reach + 1.0) * receiver.texel_size;
    receiver.position += receiver.face_normal * (lift + position_rounding(receiver));
    receiver.depth_offset += depth_step;

    vec2 slope = slope_across_map(receiver, STEEPEST);
    vec2 depth_per_slope = receiver.texel_extent * depth_per_unit(receiver.layer, receiver.axial);
    if (FILTER_HAS_TAPS) {
        receiver.per_texel = true;
        receiver.depth_gradient = slope * depth_per_slope;
        // The tangent's derivative is 1 + tan^2: a bend matters most where light grazes.
        receiver.depth_margin = (CREASE + BEND * dot(slope, slope)) * depth_per_slope;
    } else {
        // A blurred map has no texels to compare with a plane, so one offset clears most of the blur's weight.
        receiver.depth_offset += 0.5 * filter_reach * dot(abs(slope), depth_per_slope);
    }
}
