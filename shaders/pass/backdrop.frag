// What shows behind the scene, in sRGB.

const vec3 ZENITH = vec3(0.42, 0.56, 0.76);
const vec3 HORIZON = vec3(0.78, 0.82, 0.86);
const vec3 NADIR = vec3(0.36, 0.39, 0.44);

out vec4 out_color;

void main() {
    float up = normalize(frag_ray_direction).y;
    out_color = vec4(mix(HORIZON, up > 0.0 ? ZENITH : NADIR, abs(up) / (abs(up) + 0.3) * 1.3), 1.0);
}
