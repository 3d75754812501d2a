// One direction of the separable Gaussian blur. The first also encodes the depths that it reads.

uniform int drawn_layer;
uniform sampler2D half_blurred;

out vec4 out_encoded;

vec4 source_texel(int offset) {
    vec2 position = clamp(gl_FragCoord.xy + (ENCODING ? vec2(offset, 0) : vec2(0, offset)), 0.5, map_size - 0.5);
    if (!ENCODING) return texelFetch(half_blurred, ivec2(position), 0);
    Layer layer = layer_at(drawn_layer);
    vec4 encoded = vec4(0.0);
    encoded = each_encode(stored_depth(layer, position), layer);
    return encoded;
}

// A filter may say how its values average; otherwise they do so linearly.
vec4 blended(vec4 first, vec4 second, float share) {
    vec4 result = mix(first, second, share);
    result = each_blend(first, second, share);
    return result;
}

// The kernel ends at two standard deviations.
float gaussian(int offset) {
    float deviations = 2.0 * float(offset) / (float(BLUR_RADIUS) + 0.5);
    return exp(-0.5 * deviations * deviations);
}

void main() {
    // A running mean, since values in log space cannot be summed first and divided afterwards.
    out_encoded = source_texel(-BLUR_RADIUS);
    float total = gaussian(-BLUR_RADIUS);
    for (int offset = 1 - BLUR_RADIUS; offset <= BLUR_RADIUS; ++offset) {
        total += gaussian(offset);
        out_encoded = blended(out_encoded, source_texel(offset), gaussian(offset) / total);
    }
}
