// The visibility pass's value for the background: lit, and with no texel.

out vec2 out_visibility;

void main() {
    out_visibility = vec2(1.0, 0.0);
}
