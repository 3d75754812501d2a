// Points on the unit disc, and the noise that turns them.

// Moves the noise across the picture. A camera's motion does that to a surface, so the shimmer measure sets it.
uniform vec2 noise_shift;

const float TURN = 6.28318531;
const float GOLDEN_ANGLE = 2.39996323;

// Made by Mitchell's best-candidate method, so any first few are spread evenly too.
const vec2 POISSON_DISC[64] = vec2[](
    vec2(0.009, 0.012), vec2(-0.703, -0.003), vec2(0.675, -0.058), vec2(-0.347, -0.616),
    vec2(0.273, 0.650), vec2(0.290, -0.538), vec2(-0.390, 0.614), vec2(0.366, 0.236),
    vec2(-0.339, -0.187), vec2(-0.379, 0.223), vec2(0.747, 0.351), vec2(-0.001, -0.833),
    vec2(-0.053, 0.386), vec2(-0.638, -0.392), vec2(0.703, -0.468), vec2(-0.717, 0.398),
    vec2(-0.080, 0.779), vec2(0.338, -0.188), vec2(0.030, -0.334), vec2(0.592, 0.602),
    vec2(0.356, -0.801), vec2(-0.881, 0.138), vec2(-0.071, -0.583), vec2(0.142, 0.876),
    vec2(-0.858, -0.226), vec2(0.850, -0.230), vec2(0.252, 0.030), vec2(-0.630, 0.639),
    vec2(0.536, -0.630), vec2(-0.601, -0.634), vec2(0.865, 0.119), vec2(-0.177, 0.587),
    vec2(0.181, 0.429), vec2(-0.235, -0.432), vec2(-0.480, -0.006), vec2(0.482, -0.402),
    vec2(-0.313, 0.835), vec2(-0.266, -0.845), vec2(0.437, 0.448), vec2(0.593, 0.160),
    vec2(-0.235, 0.017), vec2(0.111, 0.189), vec2(-0.586, -0.198), vec2(-0.133, -0.212),
    vec2(-0.591, 0.208), vec2(0.634, -0.244), vec2(0.477, -0.034), vec2(-0.292, 0.402),
    vec2(0.116, -0.142), vec2(-0.189, 0.200), vec2(0.142, -0.686), vec2(-0.503, 0.433),
    vec2(0.433, 0.797), vec2(-0.441, -0.377), vec2(0.239, -0.350), vec2(0.033, 0.600),
    vec2(0.122, -0.500), vec2(0.178, -0.876), vec2(-0.466, -0.781), vec2(0.576, 0.333),
    vec2(-0.513, 0.762), vec2(0.918, -0.055), vec2(-0.815, -0.398), vec2(0.746, 0.537));

// Interleaved gradient noise (Jimenez 2014): from 0 to 1, and evenly spread over any 3x3 pixels.
float pixel_noise(Receiver receiver) {
    return fract(52.9829189 * fract(dot(receiver.pixel + noise_shift, vec2(0.06711056, 0.00583715))));
}

mat2 rotation(float angle) {
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
}

// Successive points of a spiral are this turn apart. Multiplying by it spares a loop its sines.
const mat2 GOLDEN_TURN = mat2(cos(GOLDEN_ANGLE), sin(GOLDEN_ANGLE), -sin(GOLDEN_ANGLE), cos(GOLDEN_ANGLE));

// The radius of one of `count` points on Vogel's spiral, each of which stands for the same area.
float vogel_radius(int index, int count) {
    return sqrt((float(index) + 0.5) / float(count));
}

vec2 vogel_point(int index, int count) {
    return rotation(GOLDEN_ANGLE * float(index))[0] * vogel_radius(index, count);
}
