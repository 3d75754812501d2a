// Bounds on visibility from the moments of the depths under a filter.

// The receiver's depth, linear from -1 at the near plane to 1 at the far. Floats are finest in the middle.
float signed_depth(Layer layer, float depth) {
    return 2.0 * clamp(linear_depth(layer, depth), 0.0, 1.0) - 1.0;
}

// Cantelli's one-sided form of Chebyshev's inequality: the largest share of the depths that can lie
// at or beyond `depth`, given their mean and mean square.
float chebyshev_bound(vec2 moments, float depth, float least_deviation) {
    float variance = max(moments.y - moments.x * moments.x, least_deviation * least_deviation);
    float behind = depth - moments.x;
    return behind <= 0.0 ? 1.0 : variance / (variance + behind * behind);
}

// Takes a bound below `cut` for full shadow. That hides light bleeding, and thickens every shadow.
float without_tail(float bound, float cut) {
    return clamp((bound - cut) / (1.0 - cut), 0.0, 1.0);
}
