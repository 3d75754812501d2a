/*---
role = "filter"
title = "PCF, optimised"
order = 40
summary = """A bell-shaped kernel folded into bilinear taps: 3x3 in 4 of them, 5x5 in 9 and 7x7 in 16. It has no
noise and keeps edges tighter than a box of the same size, but its width is fixed, whatever the light's size."""
credit = "Castaño 2013"
needs = ["depth"]
reach = { texels = 0.5, size = 0.5 }

[[parameter]]
name = "size"
type = "integer"
range = [3, 7]
step = 2
default = 3
unit = "texels"
help = """The side of the kernel. Narrow keeps edges sharp but shows steps; wide is smooth, costs the square of
the size, and blurs contacts."""
---*/

// The kernels of 3, 5 and 7 weights, each with a zero on either side.
const float KERNELS[19] = float[](
    0.0, 1.0, 2.0, 1.0,
    0.0, 1.0, 3.0, 4.0, 3.0, 1.0,
    0.0, 1.0, 5.0, 12.0, 16.0, 12.0, 5.0, 1.0, 0.0);
const int FIRST = size == 3 ? 1 : size == 5 ? 5 : 11;
const float TOTAL = size == 3 ? 4.0 : size == 5 ? 12.0 : 52.0;

// The weight of one column and of one row of texels, when the kernel has slid `overhang` past the first.
vec2 weights_of(ivec2 texel, vec2 overhang) {
    ivec2 index = FIRST + texel;
    return mix(vec2(KERNELS[index.x], KERNELS[index.y]), vec2(KERNELS[index.x - 1], KERNELS[index.y - 1]), overhang);
}

float lookup(Receiver receiver) {
    vec2 low_edge = receiver.in_map.xy - 0.5 * float(size);
    float sum = 0.0;
    for (int y = 0; y < size; y += 2) {
        for (int x = 0; x < size; x += 2) {
            vec2 low = weights_of(ivec2(x, y), fract(low_edge));
            vec2 high = weights_of(ivec2(x, y) + 1, fract(low_edge));
            sum += weighted_lit(receiver, floor(low_edge) + vec2(x, y) + 1.0, low, high);
        }
    }
    return share_lit(sum, TOTAL * TOTAL);
}
