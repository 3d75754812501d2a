// Tests one triangle against the shadow ray of every pixel in one cell's list.

uniform int drawn_layer;
uniform usampler2DArray list_heads;
uniform usampler2D list_nodes;
layout(r32ui) writeonly uniform uimage2D traced_mask;

flat in mat3 triangle_corners;
flat in mat3x4 triangle_uvs;
flat in vec3 triangle_alphas;

// These stand in for the material's inputs, and are set at each hit.
vec2 frag_uv0;
vec2 frag_uv1;
vec4 frag_color;

bool is_solid_at(vec3 weights) {
    frag_uv0 = (triangle_uvs * weights).xy;
    frag_uv1 = (triangle_uvs * weights).zw;
    frag_color = vec4(dot(triangle_alphas, weights));
    return cut_out_alpha() >= alpha_cutoff;
}

void main() {
    uint link = texelFetch(list_heads, ivec3(gl_FragCoord.xy, drawn_layer), 0).x;
    while (link != 0u) {
        uvec4 node = texelFetch(list_nodes, linked_pixel(link), 0);
        vec3 weights;
        bool is_hit = blocks_ray(uintBitsToFloat(node.xyz), triangle_corners[0], triangle_corners[1], triangle_corners[2], weights);
        // Every writer stores the same value, so their order does not matter.
        if (is_hit && (!CUT_OUT || is_solid_at(weights))) imageStore(traced_mask, linked_pixel(link), uvec4(1u));
        link = node.w;
    }
}
