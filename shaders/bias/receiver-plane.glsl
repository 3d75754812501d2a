/*---
role = "bias"
title = "Receiver plane"
order = 50
summary = """Finds how the receiver's depth changes across the map, and compares each texel with the depth that
the receiver's plane has there. Flat surfaces need almost no offset at any filter width. Where a surface bends
toward the light, or at a crease, the plane is wrong and shadows itself."""
credit = "Isidoro 2006"

[[parameter]]
name = "form"
type = "choice"
options = ["per-tap", "single"]
default = "per-tap"
only = ["taps"]
help = """Whether each tap follows the plane, or all share one offset that covers the steepest. A single value
works with any filter, but detaches shadows as the filter widens."""

[[parameter]]
name = "minimum"
type = "number"
range = [0, 0.1]
logarithmic-from = 1e-7
default = "auto"
unit = "depth"
help = """The offset that every surface gets. Too little leaves speckle from rounding; too much detaches
shadows. Auto just covers the rounding of depths and vertices."""

[[parameter]]
name = "margin"
type = "number"
range = [0, 30]
logarithmic-from = 0.1
default = 3
unit = "degrees"
when = { form = "per-tap" }
only = ["taps"]
help = """How far the surface may bend toward the light within the filter. Too little darkens hollows and
creases; too much lightens contacts."""

[[parameter]]
name = "max-slope"
label = "Steepest slope"
type = "number"
range = [0, 1000]
logarithmic-from = 0.5
default = 40
help = """The clamp on the slope, as a tangent. Too low brings acne back at grazing angles; too high lets light
through at silhouettes."""

[[parameter]]
name = "absolute-cutoff"
label = "Fault: absolute cut-off"
type = "switch"
default = false
help = """Gives up when the derivatives' determinant is under 1e-7, as the article's listing does. It shrinks as
the camera nears, so this turns the method off in the foreground."""

[[parameter]]
name = "whole-texels"
label = "Fault: whole texels"
type = "switch"
default = false
when = { form = "per-tap" }
only = ["taps"]
help = """Steps along the plane by whole texels, as the article's listing does, ignoring where the pixel lies
inside its own. Half of every texel then shadows itself."""

[[parameter]]
name = "both-ways"
label = "Fault: both ways"
type = "switch"
default = false
when = { form = "per-tap" }
only = ["taps"]
help = """Lets the plane also move a comparison away from the light, as the article's listing does. Hollow ground
rises above its tangent plane, and so shadows itself."""
---*/

// Stored depth per texel: the g that solves g . d(texel) = d(depth) along both axes of the screen.
vec2 gradient_of(Receiver receiver) {
    // Positions are differentiated within the triangle and only then projected, since `dFdx` of map
    // coordinates is wrong across silhouettes and undefined where neighbours pick different layers.
    vec3 per_x = map_derivative(receiver.layer, receiver.position, receiver.position_dx);
    vec3 per_y = map_derivative(receiver.layer, receiver.position, receiver.position_dy);
    float determinant = per_x.x * per_y.y - per_x.y * per_y.x;
    // The listing's cut-off is in texture coordinates, which are texels over the map's size.
    float cutoff = absolute_cutoff ? 1e-7 * map_size * map_size : 1e-6 * length(per_x.xy) * length(per_y.xy);
    if (abs(determinant) <= cutoff) return vec2(0.0);
    return (per_x.z * vec2(per_y.y, -per_y.x) + per_y.z * vec2(-per_x.y, per_x.x)) / determinant;
}

void bias(inout Receiver receiver) {
    // Dividing by this turns a gradient into the tangent of the surface's angle.
    float depth_scale = depth_per_unit(receiver.layer, receiver.axial);
    vec2 gradient = gradient_of(receiver);
    float steepness = length(gradient / (receiver.texel_extent * depth_scale));
    float slope = min(steepness, max_slope);
    gradient *= slope / max(steepness, 1e-20);

    float rounding = depth_step + position_rounding(receiver) * (1.0 + slope) * depth_scale;
    float least = minimum_is_auto ? rounding : minimum;
    if (form_per_tap && FILTER_HAS_TAPS) {
        receiver.depth_offset += least;
        receiver.per_texel = true;
        receiver.depth_gradient = gradient;
        // The tangent's derivative is 1 + tan^2: a bend matters most where light grazes.
        receiver.depth_margin = vec2(min(radians(margin) * (1.0 + slope * slope), max_slope) * receiver.texel_size * depth_scale);
        receiver.both_ways = both_ways;
        receiver.whole_texels = whole_texels;
    } else {
        // One texel's change of depth, or as many as lie between the receiver and the kernel's corner.
        receiver.depth_offset += max(length(gradient) * max(sqrt(2.0) * filter_reach, 1.0), least);
    }
}
