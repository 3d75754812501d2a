// One triangle that covers the target, with the camera's rays in world space and in light space. They are
// linear across the screen, so interpolation spares each pixel two matrices.

noperspective out vec2 frag_tile_uv;
noperspective out vec3 frag_ray_origin;
noperspective out vec3 frag_ray_direction;
noperspective out vec3 frag_ray_origin_in_light;
noperspective out vec3 frag_ray_direction_in_light;

void main() {
    frag_tile_uv = vec2(gl_VertexID == 1 ? 2.0 : 0.0, gl_VertexID == 2 ? 2.0 : 0.0);
    frag_ray_origin = ray_origin(frag_tile_uv * tile_size);
    frag_ray_direction = ray_direction(frag_tile_uv * tile_size);
    frag_ray_origin_in_light = (frag_ray_origin - map_origin) * map_axes;
    frag_ray_direction_in_light = frag_ray_direction * map_axes;
    gl_Position = vec4(2.0 * frag_tile_uv - 1.0, 0.0, 1.0);
}
