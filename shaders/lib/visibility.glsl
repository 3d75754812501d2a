// Composes projection, biases, filter and modifiers into one function.

// The dot product of this with (position, 1) is the depth from the camera that the map is fitted to.
uniform vec4 view_depth_plane;
// Per cascade: the view depths at which it starts to give way to the next, and ends.
uniform vec2 cascade_ends[LAYER_COUNT];
// Per cascade: the border in texels that is kept for the filter (x), and for penumbrae too (y).
uniform vec2 cascade_borders[LAYER_COUNT];
// The band inside that border over which a cascade gives way to the next, in texels.
uniform float seam_width;
// The view depths at which shadows start to fade, and end.
uniform vec2 shadow_fade;

// Casters beyond a layer's far plane are not in it, so it cannot speak for what lies behind them.
bool is_within(Layer layer, vec3 position) {
    return texels_inside(layer, position) >= 0.0 && layer_from_world(layer, position).z <= layer.far;
}

// The share of a point that a cascade takes, leaving the rest to later ones.
float cascade_share(int index, vec3 position) {
    Layer layer = layer_at(index);
    // Fitting leaves the border free, so a texel of slack keeps rounding from dropping a point.
    vec2 inside = texels_inside(layer, position) - cascade_borders[index] + 1.0;
    bool is_covered = inside.x >= 0.0 && is_within(layer, position);
    float view_depth = dot(view_depth_plane, vec4(position, 1.0));
    vec2 end = cascade_ends[index];
    float by_depth = BLEND_SEAMS ? clamp((end.y - view_depth) / (end.y - end.x), 0.0, 1.0) : step(view_depth, end.y);
    float by_projection = BLEND_SEAMS ? clamp(inside.y / seam_width, 0.0, 1.0) : step(0.0, inside.y);
    return !is_covered ? 0.0 : SELECT_BY_DEPTH ? by_depth : max(by_depth, by_projection);
}

// The layer that a point is looked up in, and the share that it takes before the next.
int layer_for(vec3 position, out float share) {
    share = 1.0;
    if (LAYER_COUNT == 1) return 0;
    if (CUBE) return min(face_toward(position - map_origin), LAYER_COUNT - 1);
    int chosen = LAYER_COUNT - 1;
    for (int index = LAYER_COUNT - 2; index >= 0; --index) {
        float own = cascade_share(index, position);
        chosen = own > 0.0 ? index : chosen;
        share = own > 0.0 ? own : share;
    }
    return chosen;
}

float visibility_in_layer(Receiver unbiased, int index) {
    Receiver receiver = projected(unbiased, index);
    each_bias(receiver);
    receiver.in_map = map_from_world(receiver.layer, receiver.position + receiver.to_light * receiver.distance_offset);
    // Past the far plane, a point is still lit wherever the map is empty.
    receiver.in_map.z = min(receiver.in_map.z - receiver.depth_offset, 1.0);
    each_record_receiver(receiver);
    float lit = 1.0;
    lit = each_lookup(receiver);
    lit = each_modify(receiver, lit);
    return texels_inside(receiver.layer, unbiased.position) < 0.0 ? 1.0 : lit;
}

// The share of the light that reaches the receiver. Outside the map, that is all of it.
float visibility(Receiver receiver) {
    float share;
    int index = layer_for(receiver.position, share);
    float lit = visibility_in_layer(receiver, index);
    if (BLEND_SEAMS && share < 1.0 && is_within(layer_at(index + 1), receiver.position)) {
        lit = mix(visibility_in_layer(receiver, index + 1), lit, share);
    }
    if (FADE_WITH_DISTANCE) {
        float view_depth = dot(view_depth_plane, vec4(receiver.position, 1.0));
        lit = mix(lit, 1.0, clamp((view_depth - shadow_fade.x) / (shadow_fade.y - shadow_fade.x), 0.0, 1.0));
    }
    return lit;
}
