/*---
role = "filter"
title = "Exponential (ESM)"
order = 100
summary = """Replaces the comparison with exp(c (occluder - receiver)), which can be blurred before it is read.
Light leaks for about the depth range over c behind every occluder. One far texel outweighs its neighbours in
a blur, which erodes shadows the more as c rises."""
credit = "Annen et al. 2008; Salvi 2008"
needs = ["encoded"]
reach = { texels = 1 }

[[encoding]]
when = { storage = "plain" }
format = "r32f"
filterable = true

[[encoding]]
when = { storage = "log-16" }
format = "r16"
filterable = false

[[encoding]]
format = "r32f"
filterable = false

[[parameter]]
name = "exponent"
type = "number"
range = [1, 5000]
logarithmic-from = 1
default = 400
unit = "per-depth"
help = """The constant c. Too low leaks light behind every occluder; too high lets one far texel erode the
blurred edge, and brings acne. Plain storage caps it at 87, where floats overflow."""

[[parameter]]
name = "storage"
type = "choice"
options = ["log", "log-16", "plain"]
default = "log"
help = """Log stores depth, in 32 or 16 bits, and blurs it in log space, so any exponent works but the GPU
cannot interpolate it. Plain stores exp(c z), which allows mipmaps and caps the exponent."""

[[parameter]]
name = "hardware-depth"
label = "Fault: hardware depth"
type = "switch"
default = false
only = ["lamp"]
help = """Uses z / w instead of linear depth, as the article's listing does. For a lamp that barely changes
with distance, so light leaks far behind occluders."""
---*/

// The largest whole c for which exp(-c) is still a normal 32-bit float.
const float PLAIN_EXPONENT_CAP = 87.0;

float steepness() {
    return storage_plain ? min(exponent, PLAIN_EXPONENT_CAP) : exponent;
}

float metric(Layer layer, float depth) {
    return hardware_depth ? depth : linear_depth(layer, depth);
}

// An empty texel has depth 1, so a plain map holds exp(c) there.
vec4 encode(float depth, Layer layer) {
    float z = metric(layer, depth);
    return vec4(storage_plain ? exp(steepness() * z) : z);
}

// In log space, the depth whose exponential is the mean of the two. Taking out the larger first
// keeps every exponent at or below 0.
vec4 blend(vec4 first, vec4 second, float share) {
    if (storage_plain) return mix(first, second, share);
    float larger = max(first.x, second.x);
    float smaller = exp(-steepness() * abs(first.x - second.x));
    float mean = first.x > second.x ? mix(1.0, smaller, share) : mix(smaller, 1.0, share);
    return vec4(max(larger + log(max(mean, 1e-37)) / steepness(), min(first.x, second.x)));
}

float lookup(Receiver receiver) {
    float z = metric(receiver.layer, receiver.in_map.z);
    if (storage_plain) return min(sample_encoded(receiver).x * exp(-steepness() * z), 1.0);

    // The GPU would interpolate the logarithms, so the four texels are weighted here instead.
    vec2 low = receiver.in_map.xy - 0.5;
    vec4 occluders = vec4(
        fetch_encoded(receiver, low).x, fetch_encoded(receiver, low + vec2(1.0, 0.0)).x,
        fetch_encoded(receiver, low + vec2(0.0, 1.0)).x, fetch_encoded(receiver, low + 1.0).x);
    // Each pass of the blur rounds to 16 bits, by up to half a step.
    float rounding = storage_log_16 ? 1.0 / 65535.0 : 0.0;
    vec4 lit = exp(min(steepness() * (occluders + rounding - z), PLAIN_EXPONENT_CAP));
    vec2 rows = mix(lit.xz, lit.yw, fract(low.x));
    return min(mix(rows.x, rows.y, fract(low.y)), 1.0);
}
