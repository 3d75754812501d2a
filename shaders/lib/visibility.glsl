// Composes projection, biases, filter and modifiers into one function.

// The dot product of this with (a point in light space, 1) is its depth from the camera that the map is fitted to.
uniform vec4 view_depth_plane;
// Per cascade: the view depths at which it starts to give way to the next, and ends.
uniform vec2 cascade_ends[LAYER_COUNT];
// Per cascade: the border in texels that is kept for the filter (x), and for penumbrae too (y).
uniform vec2 cascade_borders[LAYER_COUNT];
// The band inside that border over which a cascade gives way to the next, in texels.
uniform float seam_width;
// The view depths at which shadows start to fade, and end.
uniform vec2 shadow_fade;

// Casters beyond a cascade's far plane are not in it, so it cannot speak for what lies behind them.
bool is_within(Layer layer, vec3 in_light) {
    return texels_inside_from_light(layer, in_light) >= 0.0 && in_light.z <= layer.far;
}

// The share of a point that a cascade takes, leaving the rest to later ones.
float cascade_share(int index, vec3 in_light) {
    Layer layer = layer_at(index);
    // Fitting leaves the border free, so a texel of slack keeps rounding from dropping a point.
    vec2 inside = texels_inside_from_light(layer, in_light) - cascade_borders[index] + 1.0;
    bool is_covered = inside.x >= 0.0 && is_within(layer, in_light);
    float view_depth = dot(view_depth_plane, vec4(in_light, 1.0));
    vec2 end = cascade_ends[index];
    float by_depth = BLEND_SEAMS ? clamp((end.y - view_depth) / (end.y - end.x), 0.0, 1.0) : step(view_depth, end.y);
    float by_projection = BLEND_SEAMS ? clamp(inside.y / seam_width, 0.0, 1.0) : step(0.0, inside.y);
    return !is_covered ? 0.0 : SELECT_BY_DEPTH ? by_depth : max(by_depth, by_projection);
}

// The layer that a point is looked up in, and the share that it takes before the next.
int layer_for(vec3 in_light, out float share) {
    share = 1.0;
    if (LAYER_COUNT == 1) return 0;
    if (CUBE) return min(face_holding(in_light), LAYER_COUNT - 1);
    int chosen = LAYER_COUNT - 1;
    for (int index = LAYER_COUNT - 2; index >= 0; --index) {
        float own = cascade_share(index, in_light);
        chosen = own > 0.0 ? index : chosen;
        share = own > 0.0 ? own : share;
    }
    return chosen;
}

float visibility_in_layer(Receiver unbiased, int index) {
    Receiver receiver = projected(unbiased, index);
    each_bias(receiver);
    // Only the biases' move is turned into light space here, so one that moves nothing costs nothing.
    vec3 move = receiver.position - receiver.on_surface + receiver.to_light * receiver.distance_offset;
    receiver.in_map = map_from_layer(receiver.layer, layer_from_light(receiver.layer.index, receiver.in_light + move * map_axes));
    // Past the far plane, a point is still lit wherever the map is empty.
    receiver.in_map.z = min(receiver.in_map.z - receiver.depth_offset, 1.0);
    each_record_receiver(receiver);
    float lit = 1.0;
    lit = each_lookup(receiver);
    lit = each_modify(receiver, lit);
    return texels_inside_from_light(receiver.layer, receiver.in_light) < 0.0 ? 1.0 : lit;
}

// The share of the light that reaches the receiver. Outside the map, that is all of it.
float visibility(Receiver receiver) {
    float share;
    int index = layer_for(receiver.in_light, share);
    float lit = visibility_in_layer(receiver, index);
    if (BLEND_SEAMS && share < 1.0 && is_within(layer_at(index + 1), receiver.in_light)) {
        lit = mix(visibility_in_layer(receiver, index + 1), lit, share);
    }
    if (FADE_WITH_DISTANCE) {
        float view_depth = dot(view_depth_plane, vec4(receiver.in_light, 1.0));
        lit = mix(lit, 1.0, clamp((view_depth - shadow_fade.x) / (shadow_fade.y - shadow_fade.x), 0.0, 1.0));
    }
    return lit;
}
