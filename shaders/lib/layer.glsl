// Projection: from world space into one layer of the map, which is a cascade or a cube face.
// Mirrors `render::fit::Layer`.
//
// "Map space" is (x, y) in texels, with texel centres at halves, and z in stored depth: 0 at the
// near plane and 1 at the far. Stored depth is linear for a sun and hyperbolic for a lamp.

// Where light space begins: the lamp, or any fixed point for a sun.
uniform vec3 map_origin;
// The light's right, up and forward directions.
uniform mat3 map_axes;
// The side of a layer, in texels.
uniform float map_size;
// Per layer: the scale (xy) and offset (zw) from the projection plane to texels.
uniform vec4 layer_windows[LAYER_COUNT];
// Per layer: the distances to the near and far planes.
uniform vec2 layer_ranges[LAYER_COUNT];
// A bound on the rounding error of stored depth.
uniform float depth_step;

struct Layer {
    int index;
    mat3 axes; // Right, up and forward.
    vec2 scale;
    vec2 offset;
    float near;
    float far;
};

// Faces are ordered +x, -x, +y, -y, +z, -z of the light's axes.
int face_toward(vec3 direction) {
    vec3 along = direction * map_axes;
    vec3 size = abs(along);
    if (size.z >= max(size.x, size.y)) return along.z > 0.0 ? 4 : 5;
    if (size.x >= size.y) return along.x > 0.0 ? 0 : 1;
    return along.y > 0.0 ? 2 : 3;
}

mat3 face_axes(int face) {
    vec3 axis = face < 2 ? map_axes[0] : face < 4 ? map_axes[1] : map_axes[2];
    vec3 forward = (face & 1) == 0 ? axis : -axis;
    vec3 up = face == 2 || face == 3 ? map_axes[2] : map_axes[1];
    return mat3(cross(forward, up), up, forward);
}

Layer layer_at(int index) {
    // Choosing a cascade has read every layer already, so selects are cheapest. A cube reads one face of six.
    vec4 window = layer_windows[CUBE ? index : 0];
    vec2 range = layer_ranges[CUBE ? index : 0];
    for (int other = 1; other < (CUBE ? 1 : LAYER_COUNT); ++other) {
        window = index == other ? layer_windows[other] : window;
        range = index == other ? layer_ranges[other] : range;
    }
    return Layer(index, CUBE ? face_axes(index) : map_axes, window.xy, window.zw, range.x, range.y);
}

// A point in the layer's axes, whose z is its distance along the forward axis.
vec3 layer_from_world(Layer layer, vec3 position) {
    return (position - map_origin) * layer.axes;
}

float depth_from_distance(Layer layer, float axial) {
    float share = (axial - layer.near) / (layer.far - layer.near);
    return PERSPECTIVE ? share * layer.far / axial : share;
}

float distance_from_depth(Layer layer, float depth) {
    if (!PERSPECTIVE) return mix(layer.near, layer.far, depth);
    return layer.near * layer.far / mix(layer.far, layer.near, depth);
}

// Stored depth made linear in distance, from 0 at the near plane to 1 at the far.
float linear_depth(Layer layer, float depth) {
    return PERSPECTIVE ? depth * layer.near / mix(layer.far, layer.near, depth) : depth;
}

// How much stored depth changes per scene unit along the forward axis.
float depth_per_unit(Layer layer, float axial) {
    float warp = PERSPECTIVE ? layer.near * layer.far / (axial * axial) : 1.0;
    return warp / (layer.far - layer.near);
}

// A texel's width and height in scene units, at a distance along the forward axis.
vec2 texel_extent(Layer layer, float axial) {
    return (PERSPECTIVE ? axial : 1.0) / layer.scale;
}

vec3 map_from_world(Layer layer, vec3 position) {
    vec3 local = layer_from_world(layer, position);
    vec2 on_plane = PERSPECTIVE ? local.xy / local.z : local.xy;
    return vec3(on_plane * layer.scale + layer.offset, depth_from_distance(layer, local.z));
}

// How map space changes as `position` moves along `direction`.
vec3 map_derivative(Layer layer, vec3 position, vec3 direction) {
    vec3 local = layer_from_world(layer, position);
    vec3 change = direction * layer.axes;
    vec2 across = PERSPECTIVE ? change.xy - local.xy * change.z / local.z : change.xy;
    return vec3(across / texel_extent(layer, local.z), change.z * depth_per_unit(layer, local.z));
}

// How many texels inside the layer's border a point falls. It is negative outside.
float texels_inside(Layer layer, vec3 position) {
    vec2 texel = map_from_world(layer, position).xy;
    vec2 inside = min(texel, map_size - texel);
    return PERSPECTIVE && layer_from_world(layer, position).z <= 0.0 ? -1.0 : min(inside.x, inside.y);
}

// The unit vector from a point to the centre of the light.
vec3 direction_to_light(vec3 position) {
    return PERSPECTIVE ? normalize(map_origin - position) : -map_axes[2];
}
