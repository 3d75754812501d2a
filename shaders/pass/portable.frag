// The entry function of an export, and the least forward shader that calls it.

// Positions are taken from here, which keeps them precise in a scene that lies far from its origin.
uniform vec3 scene_origin;

// The share of the light that reaches a fragment, from 0 to 1. Both arguments are interpolated from
// the vertices, in world space, and the normal may be zero. It takes derivatives, so call it before
// any `discard` and outside any branch that varies between pixels.
float shadow_visibility(vec3 position, vec3 normal) {
    vec3 position_dx = dFdx(position);
    vec3 position_dy = dFdy(position);
    vec3 face_normal = normalize(cross(normalize(position_dx), normalize(position_dy)));
    vec3 vertex_normal = unit_or(gl_FrontFacing ? normal : -normal, face_normal);
    return visibility(receiver_at(position - scene_origin, position_dx, position_dy, face_normal, vertex_normal, gl_FragCoord.xy));
}

in vec3 frag_position;
in vec3 frag_normal;
out vec4 out_color;

void main() {
    // A real shader multiplies the light's direct term by this.
    out_color = vec4(vec3(shadow_visibility(frag_position, frag_normal)), 1.0);
}
