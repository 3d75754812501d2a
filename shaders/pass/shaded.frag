// Visibility, lighting and display in one pass, so that a slider's drag reads each pixel once.

out vec4 out_color;

void main() {
    Surface surface = surface_here();
    float lit = pane_visibility(receiver_here(surface));
    out_color = vec4(isnan(lit) ? NOT_A_NUMBER : displayed(shade(surface, lit, 1.0)), 1.0);
}
