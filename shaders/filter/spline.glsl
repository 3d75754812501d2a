/*---
role = "filter"
title = "PCF, spline"
order = 35
summary = """The nearest 3x3 texels, weighted by a quadratic B-spline, which is the narrowest kernel whose edges have
no kinks. An S-curve then takes back some of the blur and keeps the smooth outline. Shadows thinner than a texel
fade with it."""
needs = ["depth"]
reach = { texels = 1.5 }

[[parameter]]
name = "contrast"
type = "number"
range = [0, 1]
default = 0.5
help = """How much of the S-curve is applied. At 0 edges are softest and thin shadows keep their weight; at 1 edges
are tightest."""
---*/

float lookup(Receiver receiver) {
    vec2 middle = floor(receiver.in_map.xy);
    vec2 within = receiver.in_map.xy - middle;
    vec2 low = 0.5 * (1.0 - within) * (1.0 - within), high = 0.5 * within * within;
    vec2 weights[3] = vec2[](low, 1.0 - low - high, high);
    float lit = 0.0;
    for (int y = 0; y < 3; ++y) {
        for (int x = 0; x < 3; ++x) {
            lit += weights[x].x * weights[y].y * texel_lit(receiver, middle + vec2(x, y) - 0.5);
        }
    }
    return share_lit(mix(lit, lit * lit * (3.0 - 2.0 * lit), contrast), 1.0);
}
