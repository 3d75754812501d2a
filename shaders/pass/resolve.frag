// Averages the samples of a supersampled tile.

uniform sampler2D samples;
// Where the tile lies in the target, from its bottom left.
uniform vec2 tile_origin;

out vec4 out_color;

void main() {
    ivec2 corner = ivec2(floor(gl_FragCoord.xy - tile_origin)) * FACTOR;
    if (any(lessThan(corner, ivec2(0))) || any(greaterThanEqual(corner, textureSize(samples, 0)))) discard;
    // Squaring is close enough to linear light to keep edges from darkening.
    vec3 sum = vec3(0.0);
    for (int index = 0; index < FACTOR * FACTOR; ++index) {
        vec3 color = texelFetch(samples, corner + ivec2(index % FACTOR, index / FACTOR), 0).rgb;
        sum += color * color;
    }
    out_color = vec4(sqrt(sum / float(FACTOR * FACTOR)), 1.0);
}
