/*---
role = "filter"
title = "PCF, box"
order = 30
summary = """Percentage-closer filtering: the mean of the comparisons under a square that slides smoothly over
the texels. A wider square hides steps, but needs more bias and blurs contacts as much as distant shadows."""
credit = "Reeves, Salesin and Cook 1987"
needs = ["depth"]
reach = { texels = 0.5, size = 0.5 }

[[parameter]]
name = "size"
type = "integer"
range = [3, 9]
step = 2
default = 3
unit = "texels"
help = """The side of the square. Narrow keeps edges sharp but stepped; wide is smooth, costs the square of
the size, and brings acne unless the bias follows."""
---*/

// The square overlaps size + 1 texels along each axis, the outer two in part. Taken in pairs, they
// need a quarter as many taps as texels.
float lookup(Receiver receiver) {
    const int PAIRS = (size + 1) / 2;
    vec2 low_edge = receiver.in_map.xy - 0.5 * float(size);
    vec2 overhang = fract(low_edge);
    float sum = 0.0;
    for (int y = 0; y < PAIRS; ++y) {
        for (int x = 0; x < PAIRS; ++x) {
            vec2 low_weight = mix(vec2(1.0), 1.0 - overhang, equal(ivec2(x, y), ivec2(0)));
            vec2 high_weight = mix(vec2(1.0), overhang, equal(ivec2(x, y), ivec2(PAIRS - 1)));
            vec2 corner = floor(low_edge) + vec2(2 * x + 1, 2 * y + 1);
#if __VERSION__ >= 400
            sum += gathered_lit(receiver, corner, low_weight, high_weight);
#else
            sum += weighted_lit(receiver, corner, low_weight, high_weight);
#endif
        }
    }
    return share_lit(sum, float(size * size));
}
