// Where one pane is darker or lighter than another.

uniform sampler2D visibility_buffer;
uniform sampler2D other_visibility_buffer;

out vec4 out_color;

void main() {
    Surface surface = surface_here();
    float first = texelFetch(visibility_buffer, ivec2(gl_FragCoord.xy), 0).r;
    float second = texelFetch(other_visibility_buffer, ivec2(gl_FragCoord.xy), 0).r;
    // Visibility makes no difference to a surface that faces away from the light.
    float facing = step(0.0, dot(surface.vertex_normal, incoming_light(0, surface.position).xyz));
    vec3 color = vec3(clay(surface) * mix(0.2, 0.36, min(first, second) * facing));
    color = mix(color, legend_colors[first < second ? 0 : 1], sqrt(abs(first - second)) * facing);
    out_color = vec4(surface.view_depth > 0.0 ? color : DIAGRAM_BACKDROP, 1.0);
}
