// The visibility term alone, which is what gets scored, and the size of a texel there.

out vec2 out_visibility;

void main() {
    Surface surface = surface_here();
    float share;
    Receiver receiver = receiver_here(surface);
    float texel_size = projected(receiver, layer_for(receiver.in_light, share)).texel_size;
    bool is_reached = incoming_light(0, surface.position).w > 0.0;
    out_visibility = is_reached ? vec2(pane_visibility(receiver), texel_size) : vec2(1.0, 0.0);
}
