/*---
role = "filter"
title = "Babylon.js 9.28"
order = 910
summary = """What Babylon.js's ShadowGenerator does, with its own biases, which move the casters. Use it through
the `babylon` preset, which also sets its frustum and faces, and export it as a module."""
needs = ["depth"]
reach = { texels = 3 }

[[parameter]]
name = "shadow-bias"
label = "bias"
type = "number"
range = [0, 0.1]
logarithmic-from = 1e-6
default = 0.00005
tune = "amount"
help = """Pushes casters away from the light. Under PCF it is in clip space, which is twice stored depth, and for a
spot grows with the square of the distance. Otherwise it is a share of the light's range. Too little leaves
acne; too much detaches shadows."""

[[parameter]]
name = "normal-bias"
label = "normalBias"
type = "number"
range = [0, 100]
logarithmic-from = 1e-4
default = 0
unit = "scene-units"
tune = "amount"
help = """Shrinks casters along their vertex normals, most where the light grazes them. Too little leaves acne on
slopes; too much thins shadows, and opens cracks at hard edges."""

[[parameter]]
name = "filter"
label = "filter"
type = "choice"
options = ["none", "poisson", "pcf"]
default = "none"
help = """None makes one comparison, Poisson makes four and PCF blends hardware taps. The engine turns PCF into
Poisson for a point light."""

[[parameter]]
name = "quality"
label = "filteringQuality"
type = "choice"
options = ["high", "medium", "low"]
default = "high"
when = { filter = "pcf" }
only = ["aimed"]
help = "The kernel is 5, 3 or 1 texels wide. Wider is smoother, and needs more bias."
---*/

// Whether the engine compares hardware depths. If not, it keeps linear ones in a colour texture.
const bool IS_PCF = filter_pcf && !CUBE;
const int KERNEL_RADIUS = quality_high ? 2 : quality_medium ? 1 : 0;
const float KERNEL_TOTAL = quality_high ? 12.0 : quality_medium ? 4.0 : 1.0;
// The bits of a 32-bit float that a 16-bit one keeps.
const uint HALF_FLOAT_BITS = 0xFFFFE000u;
// The engine's `blurScale`: the radius of the Poisson taps, in texels.
const float POISSON_RADIUS = 2.0;
// The engine's tap patterns. Those for a cube are in glTF's axes.
const vec2 FLAT_TAPS[4] = vec2[4](vec2(-0.942016, -0.399062), vec2(0.945586, -0.768907), vec2(-0.094184, -0.929389), vec2(0.344959, 0.293878));
const vec3 CUBE_TAPS[4] = vec3[4](vec3(1.0, -1.0, -1.0), vec3(-1.0, 1.0, -1.0), vec3(1.0, 1.0, -1.0), vec3(-1.0, 1.0, 1.0));

void bias_caster(inout Caster caster) {
    caster.position -= normal_bias * length(cross(caster.normal, caster.to_light)) * caster.normal;
    if (IS_PCF) caster.depth_offset += 0.5 * shadow_bias;
}

// Adding to every linear depth in the map is the same as taking it from the receiver's.
void bias(inout Receiver receiver) {
    if (IS_PCF) return;
    Layer layer = receiver.layer;
    float per_axial = -1.0 / dot(receiver.to_light, layer.axes[2]);
    receiver.distance_offset += shadow_bias * (CUBE ? layer.far + layer.near : (layer.far - layer.near) * per_axial);
}

// Castano's kernels are 1, 1 2 1 and 1 3 4 3 1 along each axis.
float kernel(int offset) {
    int inward = KERNEL_RADIUS - abs(offset);
    return inward < 0 ? 0.0 : float(inward + 1) + (quality_high && inward > 0 ? 1.0 : 0.0);
}

// The weight along each axis of the texel at `offset` from the one that is `fraction` behind the receiver.
vec2 texel_weight(ivec2 offset, vec2 fraction) {
    return mix(vec2(kernel(offset.x), kernel(offset.y)), vec2(kernel(offset.x - 1), kernel(offset.y - 1)), fraction);
}

float pcf_lit(Receiver receiver) {
    vec2 behind = floor(receiver.in_map.xy - 0.5);
    vec2 fraction = receiver.in_map.xy - 0.5 - behind;
    float sum = 0.0;
    for (int y = -KERNEL_RADIUS; y <= KERNEL_RADIUS; y += 2) {
        for (int x = -KERNEL_RADIUS; x <= KERNEL_RADIUS; x += 2) {
            vec2 high = texel_weight(ivec2(x, y) + 1, fraction);
            sum += weighted_lit(receiver, behind + vec2(x, y) + 1.0, texel_weight(ivec2(x, y), fraction), high);
        }
    }
    return sum / (KERNEL_TOTAL * KERNEL_TOTAL);
}

// What the colour texture is meant to hold: from 0 to 1, the distance from a point light, or else linear depth.
float metric(Layer layer, vec2 position, float depth) {
    if (!CUBE) return linear_depth(layer, depth);
    float per_axial = length(vec3((position - layer.offset) / layer.scale, 1.0));
    return (distance_from_depth(layer, depth) * per_axial + layer.near) / (layer.far + layer.near);
}

// The texture and its sampler have half floats. A GPU may round to them either way, and truncating
// gives the most acne.
float as_half_float(float value) {
    return uintBitsToFloat(floatBitsToUint(value) & HALF_FLOAT_BITS);
}

float stored_metric(Layer layer, vec2 position) {
    vec2 centre = clamp(floor(position), 0.0, map_size - 1.0) + 0.5;
    float depth = stored_depth(layer, centre);
    return depth < 1.0 ? as_half_float(metric(layer, centre, depth) + shadow_bias) : 1.0;
}

// Poisson taps interpolate the texture and then compare, unlike a hardware tap.
float interpolated_metric(Layer layer, vec2 position) {
    vec2 low = position - 0.5;
    vec2 rows = mix(
        vec2(stored_metric(layer, low), stored_metric(layer, low + vec2(0.0, 1.0))),
        vec2(stored_metric(layer, low + vec2(1.0, 0.0)), stored_metric(layer, low + 1.0)), fract(low.x));
    return as_half_float(mix(rows.x, rows.y, fract(low.y)));
}

float lookup(Receiver receiver) {
    if (IS_PCF) return receiver.axial > receiver.layer.far ? 1.0 : pcf_lit(receiver);
    // The bias was taken from the receiver, and is put back on both sides so that it is rounded as in the map.
    float own = min(metric(receiver.layer, receiver.in_map.xy, receiver.in_map.z) + shadow_bias, 1.0);
    if (filter_none) return step(own, stored_metric(receiver.layer, receiver.in_map.xy));
    float sum = 0.0;
    for (int tap = 0; tap < 4; ++tap) {
        vec3 direction = CUBE_TAPS[tap] * POISSON_RADIUS / map_size - receiver.to_light;
        Layer layer = receiver.layer;
        if (CUBE) layer = layer_at(face_toward(direction));
        vec2 position = CUBE ? map_from_world(layer, map_origin + direction).xy : receiver.in_map.xy + FLAT_TAPS[tap] * POISSON_RADIUS;
        sum += step(own, interpolated_metric(layer, position));
    }
    return sum / 4.0;
}
