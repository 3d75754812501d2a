// What each lit pixel's lookup amounts to. Channels agree with `render::pass::census`.

out vec4 out_census;

int fetches = 0;

void record_fetch() {
    ++fetches;
}

void main() {
    Surface surface = buffered_surface(gl_FragCoord.xy);
    Receiver unbiased = receiver_on(surface, gl_FragCoord.xy);
    visibility(unbiased);

    float share;
    Receiver receiver = projected(unbiased, layer_for(unbiased.in_light, share));
    each_bias(receiver);
    // The surface is its own caster, so both kinds of bias open a gap between the same two points.
    Caster caster = Caster(surface.position, surface.vertex_normal, receiver.to_light, receiver.layer, 0.0);
    each_bias_caster(caster);
    float in_depth = (receiver.depth_offset + caster.depth_offset) / depth_per_unit(receiver.layer, receiver.axial);

    bool is_lit = surface.view_depth > 0.0 && incoming_light(0, surface.position).w > 0.0
        && dot(surface.face_normal, receiver.to_light) > 0.0;
    out_census = is_lit
        ? vec4(receiver.texel_size, in_depth + receiver.distance_offset, distance(receiver.position, caster.position), fetches)
        : vec4(0.0);
}
