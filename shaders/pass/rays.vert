// One triangle that covers the target, with the camera's rays. They are linear across the screen, so
// interpolation spares each pixel the matrix.

noperspective out vec3 frag_ray_origin;
noperspective out vec3 frag_ray_direction;

void main() {
    vec2 corner = vec2(gl_VertexID == 1 ? 2.0 : 0.0, gl_VertexID == 2 ? 2.0 : 0.0);
    frag_ray_origin = ray_origin(corner * tile_size);
    frag_ray_direction = ray_direction(corner * tile_size);
    gl_Position = vec4(2.0 * corner - 1.0, 0.0, 1.0);
}
