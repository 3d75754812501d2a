/*---
role = "bias"
title = "Normal offset"
order = 40
summary = """Lifts the receiver off its surface by a share of a texel, so the bias follows the map's resolution.
Shadows shift toward their casters by the offset times the tangent of the light's angle, and casters lower
than the offset lose theirs."""
credit = "Holbert 2011"

[[parameter]]
name = "scale"
type = "number"
range = [0, 16]
logarithmic-from = 0.05
default = "auto"
unit = "texels"
help = """The offset for a surface that is edge-on to the light. Too little leaves acne, the more so under a
wide filter; too much shifts and thins shadows. Auto is just enough for the filter's reach and for rounding."""

[[parameter]]
name = "normal"
type = "choice"
options = ["face", "vertex"]
default = "face"
help = """Which normal is followed. The face is what the map holds, but steps from triangle to triangle. The
vertex normal is smooth, but leaves acne on coarse curved meshes."""
---*/

void bias(inout Receiver receiver) {
    vec3 direction = normal_face ? receiver.face_normal : receiver.vertex_normal;
    // Depth is measured along the map's axis, so the slope is too. For a sun, that is the light's direction.
    float sine = length((direction * receiver.layer.axes).xy);
    float offset = scale_is_auto ? filter_reach * rise_per_texel(receiver, direction) : scale * receiver.texel_size * sine;
    // A floor under a point light has no slope in the map, and would shadow itself by rounding alone.
    float rounding = scale_is_auto ? 1.0 : min(scale, 1.0);
    receiver.position += direction * (offset + rounding * position_rounding(receiver));
    receiver.depth_offset += rounding * depth_step;
}
