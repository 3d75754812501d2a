// Visibility, lighting and display in one pass, so that a slider's drag reads each pixel once.

out vec4 out_color;

void main() {
    Surface surface = buffered_surface(gl_FragCoord.xy);
    float lit = pane_visibility(surface);
    vec3 color = isnan(lit) ? NOT_A_NUMBER : displayed(shade(surface, lit, 1.0));
    out_color = vec4(surface.view_depth > 0.0 ? color : backdrop(-surface.to_viewer), 1.0);
}
