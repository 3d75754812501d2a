// One direction of the separable Gaussian blur. The first also encodes the depths that it reads.

uniform int drawn_layer;
uniform sampler2D half_blurred;
uniform sampler2DMS multisampled_depth;

out vec4 out_encoded;

vec4 encoded(float depth) {
    vec4 result = vec4(0.0);
    result = each_encode(depth, layer_at(drawn_layer));
    return result;
}

// A filter may say how its values average; otherwise they do so linearly.
vec4 blended(vec4 first, vec4 second, float share) {
    vec4 result = mix(first, second, share);
    result = each_blend(first, second, share);
    return result;
}

vec4 source_texel(int offset) {
    vec2 position = clamp(gl_FragCoord.xy + (ENCODING ? vec2(offset, 0) : vec2(0, offset)), 0.5, map_size - 0.5);
    if (!ENCODING) return texelFetch(half_blurred, ivec2(position), 0);
    if (SAMPLE_COUNT == 1) return encoded(stored_depth(layer_at(drawn_layer), position));
    // Samples are encoded before they are averaged, since the mean of two depths is no surface.
    vec4 mean = encoded(texelFetch(multisampled_depth, ivec2(position), 0).r);
    for (int index = 1; index < SAMPLE_COUNT; ++index) {
        mean = blended(mean, encoded(texelFetch(multisampled_depth, ivec2(position), index).r), 1.0 / float(index + 1));
    }
    return mean;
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
