// Depth is left to the rasteriser. For a cut-out material, `discard` here below its cutoff.
void main() {}
