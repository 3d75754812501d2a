/*---
role = "filter"
title = "Moments (MSM)"
order = 130
summary = """Blurs four powers of depth, and finds the least shadow that any depths with those moments could
cast. Two surfaces under the filter are recovered exactly, so it bleeds only where three meet. It errs toward
light, most of all close behind an occluder and with 16 bits."""
credit = "Peters and Klein 2015; Peters et al. 2017"
needs = ["encoded"]
reach = { texels = 1 }

[[encoding]]
when = { bits = "16" }
format = "rgba16"
filterable = true

[[encoding]]
format = "rgba32f"
filterable = true

[[parameter]]
name = "moment-bias"
type = "number"
range = [0, 0.01]
logarithmic-from = 1e-8
default = "auto"
help = """How far the moments are drawn toward those of a spread of depths. Too little leaves speckle, as rounded
moments fit no depths at all; too much lets light through at contacts. Auto just covers the format's rounding."""

[[parameter]]
name = "bleed-reduction"
type = "number"
range = [0, 0.95]
default = 0.02
help = """Visibility below this counts as full shadow. Too little leaves light where occluders overlap; too much
thickens shadows and hardens their edges."""

[[parameter]]
name = "bound"
type = "choice"
options = ["hamburger", "hausdorff"]
default = "hamburger"
help = """Hamburger allows the depths to lie anywhere. Hausdorff also knows that they lie between the near and far
planes, which darkens contacts a little and costs a little more."""

[[parameter]]
name = "bits"
type = "choice"
options = ["32", "16"]
default = "32"
help = "Bits for each moment. 16 halves the memory, and needs a moment bias that lets light through at contacts."
---*/

// These stretch the odd and the even moments to fill 0 to 1, which wins back bits for the 16-bit format.
const mat2 ODD_TO_STORED = mat2(1.5, 0.8660254, -2.0, -0.3849002);
const mat2 EVEN_TO_STORED = mat2(4.0, 0.5, -4.0, 0.5);

vec4 encode(float depth, Layer layer) {
    float z = signed_depth(layer, depth);
    vec2 odd = vec2(z, z * z * z);
    vec2 even = odd * z;
    return bits_16 ? vec4(ODD_TO_STORED * odd + 0.5, EVEN_TO_STORED * even) : vec4(odd, even);
}

// The means of z, z^2, z^3 and z^4, made safe against rounding.
vec4 moments_at(Receiver receiver) {
    vec4 stored = sample_encoded(receiver);
    if (bits_16) stored = vec4(inverse(ODD_TO_STORED) * (stored.xy - 0.5), inverse(EVEN_TO_STORED) * stored.zw);
    float share = moment_bias_is_auto ? (bits_16 ? 1e-4 : 1e-6) : moment_bias;
    return mix(stored.xzyw, vec4(0.0, 1.0, 0.0, 1.0) * (bits_16 ? 0.628 : 0.375), share);
}

// The two depths, in order, that together with `z` can carry the moments `b`. They are the roots of
// the quadratic whose coefficients solve B c = (1, z, z^2), where B is the moments' Hankel matrix.
vec2 other_depths(vec4 b, float z) {
    // B = L D L^T, with D = (1, variance, residual).
    float variance = max(b.y - b.x * b.x, 1e-12);
    float covariance = b.z - b.x * b.y;
    float skew = covariance / variance;
    float residual = max(b.w - b.y * b.y - skew * covariance, 1e-12);
    vec3 c;
    c.z = (z * z - b.y - skew * (z - b.x)) / residual;
    c.y = (z - b.x) / variance - skew * c.z;
    c.x = 1.0 - dot(c.yz, b.xy);
    vec2 monic = c.xy / (abs(c.z) > 1e-12 ? c.z : 1e-12);
    // The smaller root comes from their product, since a difference would cancel.
    float larger = -0.5 * monic.y - (monic.y < 0.0 ? -1.0 : 1.0) * sqrt(max(0.25 * monic.y * monic.y - monic.x, 1e-20));
    return vec2(min(larger, monic.x / larger), max(larger, monic.x / larger));
}

// The weight at `own` when only it and two others carry the moments: the mean of its Lagrange polynomial.
float weight_at(vec4 b, float own, float second, float third) {
    return (b.y - (second + third) * b.x + second * third) / ((own - second) * (own - third));
}

// The weight before `z` when the moments are carried by -1, `z`, 1 and one free depth.
float bounded_shadow(vec4 b, float z) {
    // The mean of (x^2 - 1) (x - z) (x - free) must be 0.
    float cubic = b.z - z * b.y - b.x + z;
    float free = (b.w - z * b.z - b.y + z * b.x) / cubic;
    float at_near = b.z - (1.0 + z + free) * b.y + (z + free + z * free) * b.x - z * free;
    at_near /= -2.0 * (1.0 + z) * (1.0 + free);
    return at_near + (free < z ? cubic / ((free * free - 1.0) * (free - z)) : 0.0);
}

float lookup(Receiver receiver) {
    vec4 b = moments_at(receiver);
    float z = clamp(signed_depth(receiver.layer, receiver.in_map.z), -0.9999, 0.9999);
    vec2 others = other_depths(b, z);
    float shadow = z <= others.x ? 0.0
        : z <= others.y ? weight_at(b, others.x, z, others.y)
        : 1.0 - weight_at(b, z, others.x, others.y);
    if (bound_hausdorff && (others.x < -1.0 || others.y > 1.0)) shadow = bounded_shadow(b, z);
    return without_tail(isnan(shadow) ? 1.0 : 1.0 - shadow, bleed_reduction);
}
