/*---
role = "filter"
title = "PCF, disc"
order = 50
summary = """Bilinear taps scattered over a disc, so that the cost does not grow with the width. Too few for the
width show as bands. Turning the pattern at each pixel trades those for grain, which crawls as the camera moves."""
credit = "Reeves, Salesin and Cook 1987; Vogel 1979; Jimenez 2014"
needs = ["depth"]
reach = { texels = 1, radius = 1, widest = 1 }

[[parameter]]
name = "pattern"
type = "choice"
options = ["vogel", "poisson"]
default = "vogel"
help = """Vogel's spiral is computed, and is even at any count. The Poisson disc is a table of random points that
keep their distance, and is a little less even."""

[[parameter]]
name = "taps"
type = "integer"
range = [4, 64]
default = 16
help = "How many points are read. Too few give bands or grain; each one more costs a bilinear comparison."

[[parameter]]
name = "noise"
type = "switch"
default = true
help = "Whether the pattern is turned by a different angle at each pixel, which replaces bands with grain."

[[parameter]]
name = "width-in"
type = "choice"
options = ["texels", "scene-units"]
default = "texels"
help = """What the radius is measured in. Texels hide steps at any resolution, but the softness then changes from
cascade to cascade. Scene units keep it the same everywhere."""

[[parameter]]
name = "radius"
type = "number"
range = [0, 32]
logarithmic-from = 0.25
default = 2.5
unit = "texels"
when = { width-in = "texels" }
help = "The disc's radius. Too small shows steps; too large blurs contacts and needs more taps."

[[parameter]]
name = "scene-radius"
label = "Radius"
type = "number"
range = [0, 100]
logarithmic-from = 0.0001
default = 0.03
unit = "scene-units"
when = { width-in = "scene-units" }
help = "The disc's radius. Too small shows steps in coarse cascades; too large blurs contacts and needs more taps."

[[parameter]]
name = "widest"
type = "number"
range = [1, 64]
logarithmic-from = 1
default = 12
unit = "texels"
when = { width-in = "scene-units" }
help = """The cap on that radius, which is what the map's border and the biases allow for. Too low sharpens the
finest cascades; too high wastes texels on the border."""
---*/

float lookup(Receiver receiver) {
    vec2 radii = width_in_texels ? vec2(radius) : min(scene_radius / receiver.texel_extent, widest);
    mat2 turn = rotation(noise ? TURN * pixel_noise(receiver) : 0.0);
    float sum = 0.0;
    for (int index = 0; index < taps; ++index) {
        vec2 point = pattern_vogel ? vogel_point(index, taps) : POISSON_DISC[index];
        sum += hardware_lit(receiver, receiver.in_map.xy + radii * (turn * point));
    }
    return share_lit(sum, float(taps));
}
