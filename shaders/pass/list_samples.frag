// Puts each pixel that faces the light at the head of its cell's list.

layout(r32ui) uniform uimage2DArray list_heads;

// The origin of the pixel's shadow ray, and the link to the next pixel.
out uvec4 out_node;

void main() {
    Surface surface = surface_here();
    Receiver receiver = receiver_on(surface, gl_FragCoord.xy);
    vec3 origin = shadow_ray_origin(receiver);
    float share;
    Layer layer = layer_at(layer_for(light_from_world(origin), share));
    uint next = 0u;
    if (surface.view_depth > 0.0 && dot(receiver.face_normal, receiver.to_light) > 0.0 && texels_inside(layer, origin) > 0.0) {
        next = imageAtomicExchange(list_heads, ivec3(cell_from_world(layer, origin), layer.index), link_to(ivec2(gl_FragCoord.xy)));
    }
    out_node = uvec4(floatBitsToUint(origin), next);
}
