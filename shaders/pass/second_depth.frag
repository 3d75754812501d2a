// Draws the casters again over the finished first layer, and stores what the biases make of the two.
// That rises with the second depth, so the depth test picks the second layer by itself.

uniform int drawn_layer;

void main() {
    if (CUT_OUT && cut_out_alpha() < alpha_cutoff) discard;
    Layer layer = layer_at(drawn_layer);
    float first = stored_depth(layer, gl_FragCoord.xy);
    // The first surface stands for the case that nothing lies behind it.
    float second = gl_FragCoord.z > first + depth_step ? gl_FragCoord.z : 1.0;
    float stored = first;
    stored = each_store(stored, second, layer);
    gl_FragDepth = stored;
}
