/*---
role = "bias"
title = "Slope, dot product"
order = 20
summary = """Scales the offset by 1 - N.L, so that slopes get more than surfaces that face the light. It is
cheap, but grows more slowly than the need does at grazing angles."""

[[parameter]]
name = "grazing"
label = "At grazing"
type = "number"
range = [0, 0.1]
logarithmic-from = 1e-6
default = 0.003
unit = "depth"
help = """The offset for a surface that is edge-on to the light. Too little leaves acne on slopes; too much
detaches the shadows that fall on them."""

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
name = "normal"
type = "choice"
options = ["face", "vertex"]
default = "face"
help = """Which normal gives the slope. The face is what the map holds. The vertex normal is smooth, but
underrates the slope of coarse curved meshes, which leaves acne near the terminator."""
---*/

void bias(inout Receiver receiver) {
    float cosine = dot(normal_face ? receiver.face_normal : receiver.vertex_normal, receiver.to_light);
    receiver.depth_offset += max(grazing * (1.0 - cosine), least);
}
