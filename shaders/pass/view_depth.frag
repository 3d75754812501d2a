// A surface's view depth alone, as the surface buffer stores it.

out uint out_view_depth;

void main() {
    if (CUT_OUT && cut_out_alpha() < alpha_cutoff) discard;
    out_view_depth = floatBitsToUint(frag_view_depth);
}
