// Visibility as a forward renderer computes it, from interpolated positions and real derivatives.

out vec2 out_visibility;

void main() {
    Surface surface = rasterised_surface();
    if (CUT_OUT && cut_out_alpha() < alpha_cutoff) discard;
    out_visibility = vec2(incoming_light(0, surface.position).w > 0.0 ? pane_visibility(receiver_on(surface, gl_FragCoord.xy)) : 1.0, 1.0);
}
