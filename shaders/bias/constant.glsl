/*---
role = "bias"
title = "Constant"
order = 10
summary = """Moves every receiver toward the light by the same stored depth. No one value suits both the
surfaces that face the light and those that it grazes."""
credit = "Williams 1978"

[[parameter]]
name = "depth"
type = "number"
range = [0, 0.1]
logarithmic-from = 1e-6
default = 0.002
unit = "depth"
help = """The offset, as a share of the map's depth range, so its size in the scene changes with the frustum.
Too little stripes lit surfaces with acne; too much detaches shadows from their casters."""
---*/

void bias(inout Receiver receiver) {
    receiver.depth_offset += depth;
}
