/*---
role = "filter"
title = "Hard"
order = 10
summary = "One comparison with the nearest texel. It is the cheapest, and shows every texel as a step."
credit = "Williams 1978"
needs = ["depth"]
reach = { texels = 0.5 }
---*/

float lookup(Receiver receiver) {
    return texel_lit(receiver, receiver.in_map.xy);
}
