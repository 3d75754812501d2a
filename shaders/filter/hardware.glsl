/*---
role = "filter"
title = "Hardware 2x2"
order = 20
summary = """The GPU compares four texels with one depth and blends the results. It costs one tap, and
softens the steps without hiding them."""
needs = ["depth"]
reach = { texels = 1 }
---*/

float lookup(Receiver receiver) {
    return hardware_lit(receiver, receiver.in_map.xy);
}
