// Shading: glTF's metallic-roughness model under punctual lights and a simple sky.
// Colours are linear and relative to display white. Uniforms are set by `render::lighting`.

// The first light is the one under study. Bit i of LAMPS, SPOTS and RANGED says what light i is.

// Where a lamp is, or the direction to a sun.
uniform vec3 light_positions[LIGHT_COUNT];
// Colour times intensity, and the inverse square of the range.
uniform vec4 light_colors[LIGHT_COUNT];
// A spot's falloff before clamping is this dotted with (direction to the light, 1).
uniform vec4 light_cones[LIGHT_COUNT];
uniform float ambient_strength;
// The user's exposure, which the lights and the sky already include.
uniform float exposure;

const float PI = 3.14159265;
const vec3 SKY_LIGHT = vec3(0.17, 0.22, 0.32);
const vec3 GROUND_LIGHT = vec3(0.17, 0.14, 0.11);

// The direction to a light, and the share of its intensity that arrives.
vec4 incoming_light(int index, vec3 position) {
    // The map's own copy of the studied light lets the compiler share this work with the lookup.
    vec3 place = index > 0 || !FROM_MAP ? light_positions[index] : PERSPECTIVE ? map_origin : -map_axes[2];
    if ((LAMPS >> index & 1) == 0) return vec4(place, 1.0);
    vec3 offset = place - position;
    float square = dot(offset, offset);
    float nearness = inversesqrt(square);
    vec3 to_light = offset * nearness;
    float reach = (RANGED >> index & 1) == 0 ? 0.0 : square * light_colors[index].w;
    float in_cone = (SPOTS >> index & 1) == 0 ? 1.0 : clamp(dot(light_cones[index], vec4(to_light, 1.0)), 0.0, 1.0);
    return vec4(to_light, max(1.0 - reach * reach, 0.0) * (in_cone * nearness) * (in_cone * nearness));
}

vec3 normal_reflectance(Surface surface) {
    return mix(vec3(0.04), surface.base_color, surface.metallic);
}

float fifth_power(float x) {
    return (x * x) * (x * x) * x;
}

// GGX with Hammon's approximation of height-correlated masking, times the cosine.
vec3 specular_light(Surface surface, vec3 to_light, float n_dot_l) {
    // Both cosines with the halfway vector follow from the other three, so it is never formed.
    float n_dot_v = max(dot(surface.shading_normal, surface.to_viewer), 1e-3);
    float half_square = 1.0 + dot(to_light, surface.to_viewer);
    float per_length = inversesqrt(max(2.0 * half_square, 1e-8));
    float n_dot_h = min((n_dot_l + n_dot_v) * per_length, 1.0);
    float alpha = max(surface.roughness * surface.roughness, 0.01);
    float lobe = n_dot_h * n_dot_h * (alpha * alpha - 1.0) + 1.0;
    float masking = mix(2.0 * n_dot_l * n_dot_v, n_dot_l + n_dot_v, alpha);
    vec3 reflectance = normal_reflectance(surface);
    // A reflectance under 2% exists only to mean "none", so it gets no grazing reflection either.
    vec3 fresnel = mix(reflectance, min(50.0 * reflectance, 1.0), fifth_power(1.0 - half_square * per_length));
    return fresnel * (alpha * alpha * n_dot_l / (2.0 * PI * lobe * lobe * masking));
}

vec3 sky_light(vec3 direction) {
    return mix(GROUND_LIGHT, SKY_LIGHT, 0.5 + 0.5 * direction.y) * ambient_strength;
}

// The light that leaves a surface when `lit` of the studied light reaches it. Only `opacity` of the
// surface scatters; all of it reflects.
vec3 shade(Surface surface, float lit, float opacity) {
    vec3 normal = surface.shading_normal;
    vec3 diffuse = surface.base_color * (1.0 - surface.metallic) * opacity;
    // A smooth surface sees the horizon as a sharp line, and the brighter sky above it.
    float gloss = 1.0 - surface.roughness;
    float reflected_up = reflect(-surface.to_viewer, normal).y;
    vec3 mirrored = sky_light(vec3(clamp(reflected_up * (1.0 + 6.0 * gloss * gloss), -1.0, 1.0))) * (1.0 + gloss);
    vec3 color = (diffuse * sky_light(normal) + normal_reflectance(surface) * mirrored) * surface.occlusion;
    for (int index = 0; index < LIGHT_COUNT; ++index) {
        vec4 incoming = incoming_light(index, surface.position);
        float n_dot_l = max(dot(normal, incoming.xyz), 0.0);
        vec3 reflected = diffuse * (n_dot_l * (1.0 / PI)) + specular_light(surface, incoming.xyz, n_dot_l);
        color += reflected * light_colors[index].rgb * (incoming.w * (index == 0 ? lit : 1.0));
    }
    return HAS_DETAIL ? color + surface.emissive * exposure : color;
}

// Leaves all but highlights as they are, so that a shadow's contrast is shown truly.
vec3 tone_mapped(vec3 color) {
    const float KNEE = 0.6;
    // A hyperbola that leaves the identity at the knee with the same slope, and tends to 1.
    return min(color, 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (max(color, KNEE) + (1.0 - 2.0 * KNEE)));
}

// A minimax cubic in the square root, which is within about half of an 8-bit step of the standard's power.
vec3 srgb_from_linear(vec3 color) {
    vec3 root = sqrt(color);
    vec3 curve = ((0.1988 * root - 0.5172394) * root + 1.3498966) * root - 0.0314572;
    return mix(curve, 12.92 * color, lessThan(color, vec3(0.0031308)));
}

vec3 displayed(vec3 color) {
    return srgb_from_linear(tone_mapped(color));
}
