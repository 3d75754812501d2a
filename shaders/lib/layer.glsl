// Projection: from world space into one layer of the map, which is a cascade or a cube face.
// Mirrors `render::fit::Layer`.
//
// "Light space" has the light's axes and starts at `map_origin`. "Layer space" is that turned to a cube's
// face, so its z is the distance along the layer's forward axis.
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

vec3 light_from_world(vec3 position) {
    return (position - map_origin) * map_axes;
}

// Faces are ordered +x, -x, +y, -y, +z, -z of light space.
int face_holding(vec3 in_light) {
    vec3 size = abs(in_light);
    if (size.z >= max(size.x, size.y)) return in_light.z > 0.0 ? 4 : 5;
    if (size.x >= size.y) return in_light.x > 0.0 ? 0 : 1;
    return in_light.y > 0.0 ? 2 : 3;
}

// The face that a direction in the world points through.
int face_toward(vec3 direction) {
    return face_holding(direction * map_axes);
}

vec3 layer_from_light(int index, vec3 in_light) {
    if (!CUBE) return in_light;
    vec3 turned = index < 2 ? vec3(-in_light.z, in_light.yx) : index < 4 ? vec3(-in_light.x, in_light.zy) : in_light;
    return (index & 1) == 0 ? turned : vec3(-turned.x, turned.y, -turned.z);
}

mat3 layer_axes(int index) {
    if (!CUBE) return map_axes;
    mat3 world = transpose(map_axes);
    return transpose(mat3(layer_from_light(index, world[0]), layer_from_light(index, world[1]), layer_from_light(index, world[2])));
}

Layer layer_at(int index) {
    // Choosing a cascade has read every layer already, so selects are cheapest. A cube reads one face of six.
    vec4 window = layer_windows[CUBE ? index : 0];
    vec2 range = layer_ranges[CUBE ? index : 0];
    for (int other = 1; other < (CUBE ? 1 : LAYER_COUNT); ++other) {
        window = index == other ? layer_windows[other] : window;
        range = index == other ? layer_ranges[other] : range;
    }
    return Layer(index, layer_axes(index), window.xy, window.zw, range.x, range.y);
}

vec3 layer_from_world(Layer layer, vec3 position) {
    return layer_from_light(layer.index, light_from_world(position));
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

vec3 map_from_layer(Layer layer, vec3 in_layer) {
    vec2 on_plane = PERSPECTIVE ? in_layer.xy / in_layer.z : in_layer.xy;
    return vec3(on_plane * layer.scale + layer.offset, depth_from_distance(layer, in_layer.z));
}

vec3 map_from_world(Layer layer, vec3 position) {
    return map_from_layer(layer, layer_from_world(layer, position));
}

// How map space changes as `position` moves along `direction`.
vec3 map_derivative(Layer layer, vec3 position, vec3 direction) {
    vec3 in_layer = layer_from_world(layer, position);
    vec3 change = direction * layer.axes;
    vec2 across = PERSPECTIVE ? change.xy - in_layer.xy * change.z / in_layer.z : change.xy;
    return vec3(across / texel_extent(layer, in_layer.z), change.z * depth_per_unit(layer, in_layer.z));
}

// How many texels inside the layer's border a point in light space falls. It is negative outside.
float texels_inside_from_light(Layer layer, vec3 in_light) {
    vec3 in_layer = layer_from_light(layer.index, in_light);
    vec2 texel = map_from_layer(layer, in_layer).xy;
    vec2 inside = min(texel, map_size - texel);
    return PERSPECTIVE && in_layer.z <= 0.0 ? -1.0 : min(inside.x, inside.y);
}

float texels_inside(Layer layer, vec3 position) {
    return texels_inside_from_light(layer, light_from_world(position));
}

// The unit vector from a point to the centre of the light.
vec3 direction_to_light(vec3 position) {
    return PERSPECTIVE ? normalize(map_origin - position) : -map_axes[2];
}
