// Wrong pixels in the colour of their class, over a dim picture of the truth.

uniform sampler2D visibility_buffer;

out vec4 out_color;

// Its place in the legend. It is not an error, so its darkening is shown faintly.
const int TERMINATOR = 4;

void main() {
    Surface surface = surface_here();
    float lit = texelFetch(visibility_buffer, ivec2(gl_FragCoord.xy), 0).r;
    vec4 reference = HAS_REFERENCE ? reference_here() : vec4(1.0, 0.0, 0.0, 1.0);
    vec3 color = vec3(clay(surface) * mix(0.2, 0.36, reference.r));
    if (reference.a == 0.0) {
        color = vec3(clay(surface) * (mod(picture_pixel().x + picture_pixel().y, 7.0) < 1.5 ? 0.3 : 0.14));
    } else if (HAS_REFERENCE) {
        int error_class = int((lit < reference.r ? reference.g : reference.b) * 255.0 + 0.5);
        // The reference holds 8 bits, so smaller differences are its own rounding.
        float wrong = error_class == TERMINATOR ? 0.3 * (1.0 - lit) : max(abs(lit - reference.r) - 0.5 / 255.0, 0.0);
        color = isnan(lit) ? NOT_A_NUMBER : mix(color, legend_colors[error_class], sqrt(wrong));
    }
    out_color = vec4(surface.view_depth > 0.0 ? color : DIAGRAM_BACKDROP, 1.0);
}
