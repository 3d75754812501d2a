/*---
role = "filter"
title = "Variance (VSM)"
order = 110
summary = """Blurs depth and its square, and bounds visibility by Chebyshev's inequality. One fetch serves any
width, and slopes need almost no bias. Where occluders overlap, the nearer one's outline bleeds light through the
farther one's shadow."""
credit = "Donnelly and Lauritzen 2006"
needs = ["encoded"]
reach = { texels = 1 }

[[encoding]]
when = { bits = "16" }
format = "rg16"
filterable = true

[[encoding]]
format = "rg32f"
filterable = true

[[parameter]]
name = "bleed-reduction"
type = "number"
range = [0, 0.95]
default = 0.2
help = """Visibility below this counts as full shadow. Too little leaves light where occluders overlap; too much
thickens shadows and hardens their edges."""

[[parameter]]
name = "deviation"
label = "Least deviation"
type = "number"
range = [0, 0.1]
logarithmic-from = 1e-5
default = "auto"
unit = "depth"
help = """The square root of the least variance. Too little leaves speckle from rounding; too much lets light
through close behind occluders. Auto just covers the format's rounding."""

[[parameter]]
name = "bits"
type = "choice"
options = ["32", "16"]
default = "32"
help = "Bits for each moment. 16 halves the memory, and its rounding lets light through at contacts."
---*/

// Both moments are brought into 0 to 1, which is all that the 16-bit format holds.
vec4 encode(float depth, Layer layer) {
    float z = signed_depth(layer, depth);
    return vec4(bits_16 ? 0.5 * z + 0.5 : z, z * z, 0.0, 0.0);
}

float lookup(Receiver receiver) {
    vec2 moments = sample_encoded(receiver).xy;
    if (bits_16) moments.x = 2.0 * moments.x - 1.0;
    // Variance is a difference of squares, so it is lost below the square root of the format's step.
    float least = deviation_is_auto ? (bits_16 ? 2e-3 : 2e-4) : deviation;
    float bound = chebyshev_bound(moments, signed_depth(receiver.layer, receiver.in_map.z), 2.0 * least);
    return without_tail(bound, bleed_reduction);
}
