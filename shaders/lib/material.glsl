// Evaluates a glTF material at a rasterised fragment. Uniforms are set by `render::material`.

in vec3 frag_from_camera;
in float frag_view_depth;
in vec3 frag_normal;
in vec2 frag_uv0;
in vec2 frag_uv1;
in vec4 frag_color;

uniform vec4 base_color_factor;
uniform float metallic_factor;
uniform float roughness_factor;
uniform vec3 emissive_factor;
uniform float normal_scale;
uniform float occlusion_strength;
uniform float alpha_cutoff;

uniform sampler2D base_color_texture;
uniform sampler2D metallic_roughness_texture;
uniform sampler2D normal_texture;
uniform sampler2D occlusion_texture;
uniform sampler2D emissive_texture;
// Per texture, in that order: its affine transform, with its set of coordinates in the spare corner.
uniform mat3 texture_transforms[5];

vec2 texture_coordinates(int slot) {
    mat3 transform = texture_transforms[slot];
    return (transform * vec3(HAS_SECOND_UV && transform[2].z > 0.5 ? frag_uv1 : frag_uv0, 1.0)).xy;
}

// Alpha at full resolution, so that the view, the map and the ray tracer cut out the same shape.
float cut_out_alpha() {
    float alpha = base_color_factor.a * (HAS_COLORS ? frag_color.a : 1.0);
    return HAS_BASE_COLOR_TEXTURE ? alpha * textureLod(base_color_texture, texture_coordinates(0), 0.0).a : alpha;
}

vec3 mapped_normal(vec3 normal, vec3 position_dx, vec3 position_dy) {
    vec2 uv = texture_coordinates(2);
    vec2 uv_dx = dFdx(uv);
    vec2 uv_dy = dFdy(uv);
    float handedness = sign(uv_dx.x * uv_dy.y - uv_dx.y * uv_dy.x);
    vec3 along_u = (position_dx * uv_dy.y - position_dy * uv_dx.y) * handedness;
    vec3 along_v = (position_dy * uv_dx.x - position_dx * uv_dy.x) * handedness;
    vec3 tangent = unit_or(along_u - normal * dot(normal, along_u), vec3(0.0));
    vec3 bitangent = cross(normal, tangent);
    // glTF's v runs down the image, and its normal maps point +y up it.
    bitangent *= dot(bitangent, along_v) > 0.0 ? -1.0 : 1.0;
    vec3 mapped = (texture(normal_texture, uv).xyz * 2.0 - 1.0) * vec3(normal_scale, normal_scale, 1.0);
    return unit_or(mat3(tangent, bitangent, normal) * mapped, normal);
}

// The surface under this fragment, with normals of any length, which is all that packing needs.
// It takes derivatives, so it must run before any `discard`.
Surface unnormalised_surface() {
    Surface surface;
    surface.position = camera_position + frag_from_camera;
    surface.view_depth = frag_view_depth;
    surface.position_dx = dFdx(frag_from_camera);
    surface.position_dy = dFdy(frag_from_camera);
    vec3 backward = ORTHOGRAPHIC ? -camera_forward : -frag_from_camera;
    surface.to_viewer = normalize(backward);
    // Dividing by the depth keeps the product's square in range at any scale of scene.
    vec3 face = cross(surface.position_dx * (1.0 / frag_view_depth), surface.position_dy);
    if (!has_direction(face)) face = vec3(0.0, 1.0, 0.0);
    // It faces away where a derivative reaches over the plane's horizon, to a point behind the camera.
    surface.face_normal = dot(face, backward) < 0.0 ? -face : face;

    float side = gl_FrontFacing ? 1.0 : -1.0;
    vec3 front = HAS_NORMALS && has_direction(frag_normal) ? frag_normal : side * surface.face_normal;
    surface.vertex_normal = side * front;
    surface.shading_normal = side * (HAS_NORMAL_TEXTURE ? mapped_normal(normalize(front), surface.position_dx, surface.position_dy) : front);

    vec4 base_color = base_color_factor * (HAS_COLORS ? frag_color : vec4(1.0));
    if (HAS_BASE_COLOR_TEXTURE) base_color *= texture(base_color_texture, texture_coordinates(0));
    vec4 properties = HAS_METALLIC_ROUGHNESS_TEXTURE ? texture(metallic_roughness_texture, texture_coordinates(1)) : vec4(1.0);
    float occlusion = PACKED_OCCLUSION ? properties.r
        : HAS_OCCLUSION_TEXTURE ? texture(occlusion_texture, texture_coordinates(3)).r : 1.0;
    vec3 emissive = HAS_EMISSIVE_TEXTURE ? texture(emissive_texture, texture_coordinates(4)).rgb : vec3(1.0);
    surface.alpha = base_color.a;
    surface.roughness = roughness_factor * properties.g;
    surface.occlusion = mix(1.0, occlusion, occlusion_strength);
    // An unlit surface is a black metal, which reflects nothing, that glows in its base colour.
    surface.base_color = UNLIT ? vec3(0.0) : base_color.rgb;
    surface.metallic = UNLIT ? 1.0 : metallic_factor * properties.b;
    surface.emissive = UNLIT ? base_color.rgb : emissive_factor * emissive;
    return surface;
}

// The same with unit normals, for a pass that shades it.
Surface rasterised_surface() {
    Surface surface = unnormalised_surface();
    surface.face_normal = normalize(surface.face_normal);
    surface.vertex_normal = normalize(surface.vertex_normal);
    surface.shading_normal = normalize(surface.shading_normal);
    return surface;
}
