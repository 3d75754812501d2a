// Blended and glass surfaces, drawn forward over the shaded picture with the same shadows.

// The material's transmission.
uniform float transmission;

out vec4 out_color;

void main() {
    Surface surface = rasterised_surface();
    float behind = buffered_view_depth(ivec2(gl_FragCoord.xy));
    // A decal that lies on its wall shows, and a cut-out that is already in the buffer does not show twice.
    float slack = OVER_SCORED ? -1e-5 : 1e-5;
    if (behind > 0.0 && surface.view_depth > behind * (1.0 + slack)) discard;
    if (CUT_OUT && cut_out_alpha() < alpha_cutoff) discard;

    // The truth is known only for the surfaces in the buffer.
    float lit = FROM_MAP ? pane_visibility(receiver_on(surface, gl_FragCoord.xy)) : 1.0;
    float coverage = BLENDED ? surface.alpha : 1.0;
    float passed = transmission * (1.0 - surface.metallic);
    // One alpha cannot tint what is behind, so coloured glass only darkens it.
    float clearness = passed * dot(surface.base_color, vec3(1.0 / 3.0));
    out_color = vec4(displayed(shade(surface, lit, 1.0 - passed)), 1.0 - clearness) * coverage;
}
