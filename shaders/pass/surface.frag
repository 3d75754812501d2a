// Fills the surface buffer.

layout(location = 0) out uvec4 out_surface;
layout(location = 1) out uvec2 out_detail;

void main() {
    Surface surface = unnormalised_surface();
    if (!HAS_METAL) surface.metallic = 0.0;
    if (CUT_OUT && cut_out_alpha() < alpha_cutoff) discard;
    out_surface = pack_surface(surface);
    out_detail = HAS_DETAIL ? pack_detail(surface) : uvec2(0u);
}
