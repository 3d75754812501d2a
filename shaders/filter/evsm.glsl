/*---
role = "filter"
title = "Exponential variance (EVSM)"
order = 120
summary = """VSM on exponentially warped depth, which shrinks the gaps between occluders next to the gap to the
receiver, and so removes most bleeding. A second, negative warp removes the leaks that the first leaves beside
far texels. At full precision it takes 16 bytes a texel."""
credit = "Lauritzen and McCool 2008"
needs = ["encoded"]
reach = { texels = 1 }

[[encoding]]
when = { components = "2", bits = "16" }
format = "rg16f"
filterable = true

[[encoding]]
when = { components = "2" }
format = "rg32f"
filterable = true

[[encoding]]
when = { bits = "16" }
format = "rgba16f"
filterable = true

[[encoding]]
format = "rgba32f"
filterable = true

[[parameter]]
name = "positive"
label = "Positive exponent"
type = "number"
range = [1, 42]
default = 40
help = """The exponent of the first warp, over depths from -1 to 1. Too low bleeds as VSM does. 16 bits cap it at
5.54, where the square overflows."""

[[parameter]]
name = "negative"
label = "Negative exponent"
type = "number"
range = [1, 42]
default = 5
when = { components = "4" }
help = """The exponent of the second warp. It works best low; high, it repeats the first warp's faults from the
other side. 16 bits cap it at 5.54."""

[[parameter]]
name = "bleed-reduction"
type = "number"
range = [0, 0.95]
default = 0.05
help = """Visibility below this counts as full shadow. Too little leaves light where occluders overlap; too much
thickens shadows and hardens their edges."""

[[parameter]]
name = "components"
type = "choice"
options = ["4", "2"]
default = "4"
help = "2 keeps the positive warp alone, which halves the memory and leaks in patches near contacts."

[[parameter]]
name = "bits"
type = "choice"
options = ["32", "16"]
default = "32"
help = "Bits for each moment. 16 halves the memory, and caps the exponents so low that bleeding returns."
---*/

vec2 exponents() {
    // exp(2 c) must fit the format.
    return min(vec2(positive, negative), bits_16 ? 5.54 : 42.0);
}

// Both warps rise with depth.
vec2 warped(Layer layer, float depth) {
    return vec2(1.0, -1.0) * exp(vec2(1.0, -1.0) * exponents() * signed_depth(layer, depth));
}

vec4 encode(float depth, Layer layer) {
    vec2 z = warped(layer, depth);
    return vec4(z.x, z.x * z.x, z.y, z.y * z.y);
}

float lookup(Receiver receiver) {
    vec4 moments = sample_encoded(receiver);
    vec2 z = warped(receiver.layer, receiver.in_map.z);
    // Floats round by a share of their value, and variance is lost below the square root of that share.
    vec2 least = abs(z) * (bits_16 ? 3e-2 : 2e-3);
    float bound = chebyshev_bound(moments.xy, z.x, least.x);
    if (components_4) bound = min(bound, chebyshev_bound(moments.zw, z.y, least.y));
    return without_tail(bound, bleed_reduction);
}
