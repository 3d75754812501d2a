// Records which triangle each pixel or texel shows, for the ray tracer and for the triangle-ID filter.

// gl_PrimitiveID counts from the start of each draw.
uniform int first_triangle;

flat in uvec2 frag_instance;
out uvec2 out_id;

void main() {
    if (CUT_OUT && cut_out_alpha() < alpha_cutoff) discard;
    out_id = uvec2(frag_instance.x + 1u, uint(first_triangle + gl_PrimitiveID) - frag_instance.y);
}
