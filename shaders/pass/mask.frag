// Visibility as linear grey.

uniform sampler2D visibility_buffer;

out vec4 out_color;

void main() {
    float lit = texelFetch(visibility_buffer, ivec2(gl_FragCoord.xy), 0).r;
    out_color = vec4(isnan(lit) ? NOT_A_NUMBER : vec3(lit), 1.0);
}
