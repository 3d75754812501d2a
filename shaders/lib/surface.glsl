// What a pixel sees, and how the surface buffer stores it.

struct Surface {
    vec3 position;
    vec3 position_dx;
    vec3 position_dy;
    float view_depth; // 0 for the background.
    vec3 to_viewer;
    vec3 face_normal;
    vec3 vertex_normal;
    vec3 shading_normal; // With the normal map.
    vec3 base_color;
    float alpha;
    float metallic;
    float roughness;
    float occlusion;
    vec3 emissive;
};

// View depth; face normal; vertex normal and roughness; base colour and metalness.
uniform usampler2D surface_buffer;
// Shading normal and occlusion; emission. It exists only for scenes that have any of those.
uniform usampler2D detail_buffer;

const float BRIGHTEST_EMISSION = 16.0;

// False too for the NaN that a degenerate triangle gives.
bool has_direction(vec3 vector) {
    return dot(vector, vector) > 1e-36;
}

vec3 unit_or(vec3 vector, vec3 fallback) {
    return has_direction(vector) ? normalize(vector) : fallback;
}

// The octahedral mapping of Cigolle et al. 2014, for a vector of any length. An even number of steps
// keeps the axes exact.
uint pack_direction(vec3 direction, int bits) {
    vec2 folded = direction.xy * (1.0 / (abs(direction.x) + abs(direction.y) + abs(direction.z)));
    vec2 overhang = vec2(direction.z < 0.0 ? 1.0 - abs(folded.x) - abs(folded.y) : 0.0);
    folded += mix(overhang, -overhang, lessThan(folded, vec2(0.0)));
    ivec2 steps = ivec2((folded + 1.0) * float((1 << (bits - 1)) - 1) + 0.5);
    return uint(steps.x) | uint(steps.y) << bits;
}

vec3 unpack_direction(uint word, int bits) {
    ivec2 steps = ivec2(uvec2(word, word >> bits) & uint((1 << bits) - 1));
    vec2 folded = vec2(steps - ((1 << (bits - 1)) - 1)) * (1.0 / float((1 << (bits - 1)) - 1));
    float z = 1.0 - abs(folded.x) - abs(folded.y);
    vec2 overhang = vec2(min(z, 0.0));
    return normalize(vec3(folded + mix(overhang, -overhang, lessThan(folded, vec2(0.0))), z));
}

// Three values from 0 to 1. The square root spends steps where the eye sees them.
uint pack_color(vec3 color, int bits) {
    ivec3 steps = ivec3(sqrt(clamp(color, 0.0, 1.0)) * float((1 << bits) - 1) + 0.5);
    return uint(steps.r | steps.g << bits | steps.b << 2 * bits);
}

vec3 unpack_color(uint word, int bits) {
    vec3 root = vec3(ivec3(uvec3(word, word >> bits, word >> 2 * bits) & uint((1 << bits) - 1))) * (1.0 / float((1 << bits) - 1));
    return root * root;
}

uint pack_top_byte(float share) {
    return uint(int(clamp(share, 0.0, 1.0) * 255.0 + 0.5)) << 24;
}

float unpack_top_byte(uint word) {
    return float(int(word >> 24)) * (1.0 / 255.0);
}

uvec4 pack_surface(Surface surface) {
    return uvec4(
        floatBitsToUint(surface.view_depth),
        pack_direction(surface.face_normal, 16),
        pack_direction(surface.vertex_normal, 12) | pack_top_byte(surface.roughness),
        pack_color(surface.base_color, 8) | pack_top_byte(surface.metallic));
}

uvec2 pack_detail(Surface surface) {
    return uvec2(
        pack_direction(surface.shading_normal, 12) | pack_top_byte(surface.occlusion),
        pack_color(surface.emissive / BRIGHTEST_EMISSION, 10));
}

float buffered_view_depth(ivec2 pixel) {
    return uintBitsToFloat(texelFetch(surface_buffer, pixel, 0).x);
}

Surface surface_along(vec2 uv, vec3 origin, vec3 direction) {
    uvec4 words = textureLod(surface_buffer, uv, 0.0);
    Surface surface;
    surface.view_depth = uintBitsToFloat(words.x);
    surface.position = origin + direction * surface.view_depth;
    surface.to_viewer = -normalize(direction);
    surface.face_normal = unpack_direction(words.y, 16);
    surface.position_dx = position_derivative(direction, surface.view_depth, surface.face_normal, 0);
    surface.position_dy = position_derivative(direction, surface.view_depth, surface.face_normal, 1);
    surface.vertex_normal = unpack_direction(words.z, 12);
    surface.roughness = unpack_top_byte(words.z);
    surface.base_color = unpack_color(words.w, 8);
    surface.metallic = HAS_METAL ? unpack_top_byte(words.w) : 0.0;
    surface.alpha = 1.0;
    uvec2 detail = HAS_DETAIL ? textureLod(detail_buffer, uv, 0.0).xy : uvec2(0u);
    surface.shading_normal = HAS_DETAIL ? unpack_direction(detail.x, 12) : surface.vertex_normal;
    surface.occlusion = HAS_DETAIL ? unpack_top_byte(detail.x) : 1.0;
    surface.emissive = unpack_color(detail.y, 10) * BRIGHTEST_EMISSION;
    return surface;
}

Surface buffered_surface(vec2 pixel) {
    return surface_along(pixel / tile_size, ray_origin(pixel), ray_direction(pixel));
}

noperspective in vec2 frag_tile_uv;
noperspective in vec3 frag_ray_origin;
noperspective in vec3 frag_ray_direction;
noperspective in vec3 frag_ray_origin_in_light;
noperspective in vec3 frag_ray_direction_in_light;

// The surface under this fragment of a screen pass.
Surface surface_here() {
    return surface_along(frag_tile_uv, frag_ray_origin, frag_ray_direction);
}

Receiver receiver_on(Surface surface, vec2 pixel) {
    return receiver_at(
        surface.position, surface.position_dx, surface.position_dy, surface.face_normal, surface.vertex_normal,
        pixel + tile_offset);
}

// The receiver on the surface that `surface_here` gave.
Receiver receiver_here(Surface surface) {
    Receiver receiver = receiver_on(surface, gl_FragCoord.xy);
    receiver.in_light = frag_ray_origin_in_light + frag_ray_direction_in_light * surface.view_depth;
    return receiver;
}
