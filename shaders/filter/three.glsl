/*---
role = "filter"
title = "three.js r188"
order = 900
summary = """What three.js's WebGLRenderer does, with its own biases. Use it through the `three` preset, which
also sets its frustum and faces, and export it as a module."""
needs = ["depth"]
reach = { texels = 1, radius = 1 }

[[parameter]]
name = "shadow-bias"
label = "shadow.bias"
type = "number"
range = [-0.1, 0.1]
logarithmic-from = 1e-6
default = 0
unit = "depth"
tune = "negative-amount"
help = """Added to the receiver's depth, so negative values cure acne. It is a share of the shadow camera's
range, and for a lamp it grows with the square of the distance. Too far below 0 detaches shadows."""

[[parameter]]
name = "normal-bias"
label = "shadow.normalBias"
type = "number"
range = [0, 100]
logarithmic-from = 1e-4
default = 0
unit = "scene-units"
tune = "amount"
help = """Lifts the receiver along its vertex normal, by the same length at any angle and distance. Too little
leaves acne on slopes; too much shifts and thins shadows."""

[[parameter]]
name = "type"
label = "shadowMap.type"
type = "choice"
options = ["pcf", "basic"]
default = "pcf"
help = "PCFShadowMap takes five blended taps on a disc that turns from pixel to pixel. BasicShadowMap reads one texel."

[[parameter]]
name = "radius"
label = "shadow.radius"
type = "number"
range = [0, 16]
default = 1
unit = "texels"
when = { type = "pcf" }
help = "The disc's radius. Small shows the texels; large is noisy, and needs more bias."
---*/

const int TAPS = 5;

void bias(inout Receiver receiver) {
    receiver.position += normal_bias * receiver.vertex_normal;
    receiver.depth_offset -= shadow_bias;
}

// A cube map is read by direction, so each tap finds its own face, and its own depth on that face.
Receiver toward(Receiver receiver, vec2 offset) {
    vec3 ray = receiver.position - map_origin;
    vec3 forward = normalize(ray);
    vec3 across = normalize(cross(forward, abs(forward.x) > abs(forward.z) ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)));
    vec3 direction = forward + mat2x3(across, cross(forward, across)) * offset / map_size;
    receiver.layer = layer_at(face_toward(direction));
    receiver.in_map = map_from_world(receiver.layer, map_origin + direction * length(ray));
    receiver.in_map.z -= receiver.depth_offset;
    return receiver;
}

float tap_lit(Receiver receiver, vec2 offset) {
    if (CUBE) receiver = toward(receiver, offset);
    vec2 position = CUBE ? receiver.in_map.xy : receiver.in_map.xy + offset;
    return type_pcf ? hardware_lit(receiver, position) : texel_lit(receiver, position);
}

float lookup(Receiver receiver) {
    // Whatever lies past the shadow camera is lit.
    if (receiver.in_map.z >= 1.0 || (!CUBE && texels_inside(receiver.layer, receiver.position) < 0.0)) return 1.0;
    if (type_basic) return tap_lit(receiver, vec2(0.0));
    mat2 disc = radius * rotation(TURN * pixel_noise(receiver));
    float sum = 0.0;
    for (int tap = 0; tap < TAPS; ++tap) sum += tap_lit(receiver, disc * vogel_point(tap, TAPS));
    return sum / float(TAPS);
}
