// Leaves depth to the rasteriser, which keeps polygon offset and early rejection working.

void main() {
    if (CUT_OUT && cut_out_alpha() < alpha_cutoff) discard;
}
