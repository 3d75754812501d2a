/*---
role = "bias"
title = "Midpoint"
order = 60
summary = """Stores the depth halfway between the first two surfaces, which is inside a closed object, so that
receivers need no offset. It draws the casters twice, and fails at silhouettes, where the two surfaces meet, and
on objects that are thinner than a texel's change of depth."""
credit = "Woo 1992; Weiskopf and Ertl 2003"
needs = ["second-depth"]
only = ["depths"]

[[parameter]]
name = "most"
label = "At most"
type = "number"
range = [0, 1000]
logarithmic-from = 0.5
default = 12
unit = "texels"
help = """The farthest that a surface is moved, along the light. Too little brings acne back on slopes and under
wide filters; too much lets light past an open sheet whose next surface is far away."""
---*/

float store(float first, float second, Layer layer) {
    float axial = distance_from_depth(layer, first);
    vec2 extent = texel_extent(layer, axial);
    return first + min(0.5 * (second - first), most * max(extent.x, extent.y) * depth_per_unit(layer, axial));
}
