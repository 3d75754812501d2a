// What a soft filter found: how far away the blockers are, or how wide it made the penumbra.

out vec4 out_color;

float found_distance = 0.0;
float found_radius = 0.0;

void record_penumbra(float blocker_distance, float radius) {
    found_distance = blocker_distance;
    found_radius = radius;
}

void main() {
    Surface surface = surface_here();
    float facing = step(0.0, dot(surface.vertex_normal, direction_to_light(surface.position)));
    float lit = pane_visibility(receiver_here(surface)) * facing;
    // Each of the legend's five colours stands for four times the one before.
    float multiple = SHOW_BLOCKERS ? 256.0 * found_distance / surface.view_depth : found_radius;
    vec3 tint = found_distance * facing > 0.0 ? legend_ramp(0.5 * log2(max(multiple, 1.0))) : vec3(0.45);
    out_color = vec4(surface.view_depth > 0.0 ? tint * (0.3 + 0.75 * clay(surface)) * mix(0.7, 1.0, lit) : DIAGRAM_BACKDROP, 1.0);
}
