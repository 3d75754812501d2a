/*---
role = "bias"
title = "Slope, tangent"
order = 30
summary = """Scales the offset by the tangent of the angle to the light, which is how fast depth really changes
across a texel. The tangent is unbounded, so the offset is clamped."""

[[parameter]]
name = "factor"
type = "number"
range = [0, 0.1]
logarithmic-from = 1e-6
default = 0.0007
unit = "depth"
help = """The offset at 45 degrees. Too little leaves acne on slopes; too much detaches the shadows that fall
on them."""

[[parameter]]
name = "least"
label = "At least"
type = "number"
range = [0, 0.1]
logarithmic-from = 1e-6
default = 0.0005
unit = "depth"
help = """The offset for a surface that faces the light. Too little leaves acne there; too much detaches
every shadow."""

[[parameter]]
name = "most"
label = "At most"
type = "number"
range = [0, 0.1]
logarithmic-from = 1e-6
default = 0.01
tune = "never"
unit = "depth"
help = """The clamp on the slope's part. Too low brings acne back at grazing angles; too high lets light
through there."""

[[parameter]]
name = "normal"
type = "choice"
options = ["face", "vertex"]
default = "face"
help = """Which normal gives the slope. The face is what the map holds. The vertex normal is smooth, but
underrates the slope of coarse curved meshes, which leaves acne near the terminator."""
---*/

void bias(inout Receiver receiver) {
    float cosine = clamp(dot(normal_face ? receiver.face_normal : receiver.vertex_normal, receiver.to_light), 1e-4, 1.0);
    float tangent = sqrt(1.0 - cosine * cosine) / cosine;
    receiver.depth_offset += max(min(factor * tangent, most), least);
}
