// Reading the encoded and blurred map, for filters that ask for one.

// Clamped to its edge, and filtered if its encoding allows.
uniform sampler2DArray encoded_map;

// The map at the receiver, interpolated by the GPU.
vec4 sample_encoded(Receiver receiver) {
    vec3 coordinates = vec3(receiver.in_map.xy / map_size, receiver.layer.index);
    each_record_tap(floor(receiver.in_map.xy) + 0.5, receiver.in_map.z);
    each_record_fetch();
    if (!MIPMAPS) return textureLod(encoded_map, coordinates, 0.0);
    // Implicit derivatives would be wrong across silhouettes and between layers.
    vec2 per_x = map_derivative(receiver.layer, receiver.position, receiver.position_dx).xy;
    vec2 per_y = map_derivative(receiver.layer, receiver.position, receiver.position_dy).xy;
    return textureGrad(encoded_map, coordinates, per_x / map_size, per_y / map_size);
}

// The texel that holds `position`.
vec4 fetch_encoded(Receiver receiver, vec2 position) {
    each_record_tap(floor(position) + 0.5, receiver.in_map.z);
    each_record_fetch();
    return texelFetch(encoded_map, ivec3(clamp(position, 0.0, map_size - 1.0), receiver.layer.index), 0);
}
