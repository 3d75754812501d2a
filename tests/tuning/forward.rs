//! A plain forward renderer that knows a shadow only by its exported files, and does what `shadow.md` says.

use glam::camera::rh::proj::opengl;
use glam::{Mat3, Mat4, UVec2, Vec2, Vec3, Vec4};
use serde_json::Value;
use shadowlab::export::Export;
use shadowlab::gl::{
    Cull, DepthTest, Filtering, Format, Gl, InstanceBuffer, InstanceRecord, Mesh, Program, Raster, Sampling, Stream,
    Target, TargetShape,
};
use shadowlab::scene::Projection;
use shadowlab::study::Shot;

use crate::fixture::file;

/// A user's own shader, with the library pasted in. Green marks the pixels that it covers.
const OWN_MAIN: &str = "in vec3 frag_position; in vec3 frag_normal; out vec2 color;
    void main() { color = vec2(shadow_visibility(frag_position, frag_normal), 1.0); }";

struct Forward<'a> {
    gl: &'a Gl,
    export: &'a Export,
    shot: &'a Shot,
    pipeline: Value,
}

/// Each pixel's visibility, top row first. Everything is drawn in the file's own coordinates.
pub fn draw(gl: &Gl, export: &Export, shot: &Shot, size: UVec2) -> Vec<f32> {
    let forward = Forward { gl, export, shot, pipeline: serde_json::from_str(file(export, "shadow.json")).unwrap() };
    let depth = forward.depth_map();
    let encoded = forward.pipeline["encoded"].is_object().then(|| forward.encoded_map(&depth));

    let program = forward.program("example", &format!("#version 330 core\n{}{OWN_MAIN}", file(export, "shadow.glsl")));
    let shape = TargetShape { depth: Some(Format::Depth32F), ..TargetShape::color(size, Format::Rg32F) };
    let picture = Target::new(gl, shape).unwrap();
    program.set_texture("depth_map", depth.depth(), Sampling::NEAREST);
    program.set_texture("depth_map_compared", depth.depth(), Sampling::clamped(Filtering::Compare));
    if let Some(encoded) = &encoded {
        let mipmapped = Filtering::Mipmapped { blocky: false, anisotropy: 1 };
        let filtering = if encoded.shape().mipmaps { mipmapped } else { Filtering::Linear };
        program.set_texture("encoded_map", encoded.color(0), Sampling::clamped(filtering));
    }
    let (camera, aspect) = (shot.camera, size.x as f32 / size.y as f32);
    let Projection::Perspective { vertical_fov } = camera.lens.projection else { panic!("a perspective camera") };
    let world_from_view = Mat4::from_rotation_translation(camera.rotation, shot.in_file(camera.position).as_vec3());
    program.set("clip_from_world", &(opengl::perspective(vertical_fov, aspect, 0.5, 50.0) * world_from_view.inverse()));
    picture.begin_cleared(0);
    forward.draw_scene(&program, Raster { cull: Cull::Back, depth_test: DepthTest::Nearest, ..Raster::default() });
    gl.check().unwrap();
    picture.read_all::<[f32; 2]>().into_iter().map(|[lit, covered]| if covered > 0.0 { lit } else { 1.0 }).collect()
}

impl Forward<'_> {
    fn depth_map(&self) -> Target {
        let layers = self.pipeline["layers"].as_array().unwrap();
        let target = self.map(Vec::new(), Some(format_named(&self.pipeline["depth_format"])), false);
        let program = self.program("caster", file(self.export, "caster.frag"));
        let cull = match self.pipeline["faces"].as_str().unwrap() {
            "both" => Cull::Nothing,
            "front" | "material" => Cull::Back,
            _ => Cull::Front,
        };
        let polygon_offset = floats(&self.pipeline["polygon_offset"]).try_into().unwrap();
        for (index, layer) in layers.iter().enumerate() {
            target.begin_cleared(index as u32);
            if layer["is_drawn"] == true {
                program.set("drawn_layer", &(index as i32));
                program.set("clip_from_relative", &Mat4::from_cols_slice(&floats(&layer["clip_from_relative"])));
                self.draw_scene(
                    &program,
                    Raster { cull, depth_test: DepthTest::Nearest, polygon_offset, ..Raster::default() },
                );
            }
        }
        target
    }

    fn encoded_map(&self, depth: &Target) -> Target {
        let encoded = &self.pipeline["encoded"];
        let target = self.map(vec![format_named(&encoded["format"])], None, encoded["mipmaps"] == true);
        let half_blurred =
            Target::new(self.gl, TargetShape::color(target.shape().size, target.shape().colors[0])).unwrap();
        let encode = self.program("encode", file(self.export, "encode.frag"));
        let blur = (encoded["blur"] != 0).then(|| self.program("blur", file(self.export, "blur.frag")));
        for layer in 0..target.shape().layers.unwrap() {
            if blur.is_some() {
                half_blurred.begin(0)
            } else {
                target.begin(layer)
            }
            encode.bind();
            encode.set("drawn_layer", &(layer as i32));
            encode.set_texture("depth_map", depth.depth(), Sampling::NEAREST);
            self.gl.draw_generated(3);
            if let Some(blur) = &blur {
                target.begin(layer);
                blur.bind();
                blur.set_texture("half_blurred", half_blurred.color(0), Sampling::NEAREST);
                self.gl.draw_generated(3);
            }
        }
        target.color(0).generate_mipmaps();
        target
    }

    fn map(&self, colors: Vec<Format>, depth: Option<Format>, mipmaps: bool) -> Target {
        let size = UVec2::splat(self.pipeline["size"].as_u64().unwrap() as u32);
        let layers = Some(self.pipeline["layers"].as_array().unwrap().len() as u32);
        Target::new(self.gl, TargetShape { size, layers, colors, depth, mipmaps }).unwrap()
    }

    /// Compiles `fragment` with the vertex shader called `name`, and sets each uniform by its declared type.
    fn program(&self, name: &str, fragment: &str) -> Program {
        let vertex = file(self.export, &format!("{name}.vert"));
        let program = Program::new(self.gl, vertex, None, fragment).unwrap();
        for declaration in vertex.lines().chain(fragment.lines()).filter_map(|line| line.strip_prefix("uniform ")) {
            let [kind, name, ..] = declaration.split([' ', '[', ';']).collect::<Vec<_>>()[..] else { continue };
            let Some(values) = self.pipeline["uniforms"].get(name).map(floats) else { continue };
            match kind {
                "float" => program.set(name, &values[..]),
                "vec2" => program.set(name, &Vec::from_iter(values.chunks(2).map(Vec2::from_slice))[..]),
                "vec3" => program.set(name, &Vec3::from_slice(&values)),
                "vec4" => program.set(name, &Vec::from_iter(values.chunks(4).map(Vec4::from_slice))[..]),
                "mat3" => program.set(name, &Mat3::from_cols_slice(&values)),
                other => panic!("a uniform of type {other}"),
            }
        }
        program
    }

    fn draw_scene(&self, program: &Program, raster: Raster) {
        self.gl.set_raster(raster);
        let once = InstanceBuffer::new(self.gl, &[InstanceRecord { rows: [[0.0; 4]; 3], id: [0; 2] }]).unwrap();
        for (batch, instance) in self.shot.scene.instances() {
            let geometry = &batch.geometry;
            let mut mesh = Mesh::new(self.gl).unwrap();
            mesh.add(Stream::Positions(&geometry.positions)).unwrap();
            mesh.add(Stream::Normals(&geometry.normals)).unwrap();
            mesh.add(Stream::Triangles(&geometry.triangles)).unwrap();
            let file_from_world = Mat4::from_translation(self.shot.scene.origin.as_vec3());
            program.set("world_from_model", &(file_from_world * instance.world_from_model));
            mesh.draw(0..geometry.triangles.len(), &once, 0..1);
        }
    }
}

fn floats(list: &Value) -> Vec<f32> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap() as f32).collect()
}

fn format_named(name: &Value) -> Format {
    match name.as_str().unwrap() {
        "GL_DEPTH_COMPONENT24" => Format::Depth24,
        "GL_DEPTH_COMPONENT32F" => Format::Depth32F,
        "GL_R32F" => Format::R32F,
        "GL_RG32F" => Format::Rg32F,
        "GL_RGBA32F" => Format::Rgba32F,
        other => panic!("the format {other}"),
    }
}
