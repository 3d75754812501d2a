//! Linked shader programs and their uniforms.

use std::collections::HashMap;

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use glow::HasContext as _;

use super::{Gl, Sampling, Texture};

/// A programmable stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShaderStage {
    /// Runs per vertex.
    Vertex,
    /// Runs per triangle.
    Geometry,
    /// Runs per pixel.
    Fragment,
}

/// The driver's refusal of a program.
#[derive(Clone, Debug)]
pub struct CompileError {
    /// The stage at fault, or none if linking failed.
    pub stage: Option<ShaderStage>,
    /// The driver's own words.
    pub log: String,
}

/// A value that a uniform can hold.
pub trait Uniform {
    /// Stores it in the program that is in use.
    fn upload(&self, gl: &Gl, location: &glow::UniformLocation);
}

macro_rules! uniforms {
    ($($type:ty => $function:ident($($transpose:literal)?) of $scalar:ty;)*) => {$(
        impl Uniform for [$type] {
            fn upload(&self, gl: &Gl, location: &glow::UniformLocation) {
                // SAFETY: see the module's docs. glow takes the count from the slice's length.
                unsafe { gl.api().$function(Some(location), $($transpose,)? bytemuck::cast_slice::<_, $scalar>(self)) }
            }
        }

        impl Uniform for $type {
            fn upload(&self, gl: &Gl, location: &glow::UniformLocation) {
                std::slice::from_ref(self).upload(gl, location);
            }
        }
    )*};
}

uniforms! {
    i32 => uniform_1_i32_slice() of i32;
    f32 => uniform_1_f32_slice() of f32;
    Vec2 => uniform_2_f32_slice() of f32;
    Vec3 => uniform_3_f32_slice() of f32;
    Vec4 => uniform_4_f32_slice() of f32;
    Mat3 => uniform_matrix_3_f32_slice(false) of f32;
    Mat4 => uniform_matrix_4_f32_slice(false) of f32;
}

/// An owned program. Setting a uniform that it does not use does nothing.
pub struct Program {
    gl: Gl,
    name: glow::Program,
    locations: HashMap<String, glow::UniformLocation>,
    /// Each sampler keeps a texture unit of its own, as two types may not share one.
    units: HashMap<String, u32>,
    image_units: HashMap<String, u32>,
}

impl Program {
    /// Compiles and links its shaders.
    pub fn new(gl: &Gl, vertex: &str, geometry: Option<&str>, fragment: &str) -> Result<Self, CompileError> {
        let api = gl.api();
        let unlinked = |log| CompileError { stage: None, log };
        // SAFETY: see the module's docs.
        unsafe {
            let name = api.create_program().map_err(unlinked)?;
            let mut program = Self {
                gl: gl.clone(),
                name,
                locations: HashMap::new(),
                units: HashMap::new(),
                image_units: HashMap::new(),
            };
            for (stage, kind, source) in [
                (ShaderStage::Vertex, glow::VERTEX_SHADER, Some(vertex)),
                (ShaderStage::Geometry, glow::GEOMETRY_SHADER, geometry),
                (ShaderStage::Fragment, glow::FRAGMENT_SHADER, Some(fragment)),
            ] {
                let Some(source) = source else { continue };
                let shader = api.create_shader(kind).map_err(unlinked)?;
                api.shader_source(shader, source);
                api.compile_shader(shader);
                api.attach_shader(name, shader);
                // An attached shader lives on until its program is deleted.
                api.delete_shader(shader);
                if !api.get_shader_compile_status(shader) {
                    return Err(CompileError { stage: Some(stage), log: api.get_shader_info_log(shader) });
                }
            }
            api.link_program(name);
            if !api.get_program_link_status(name) {
                return Err(unlinked(api.get_program_info_log(name)));
            }
            program.bind();
            for uniform in (0..api.get_active_uniforms(name)).filter_map(|index| api.get_active_uniform(name, index)) {
                let Some(location) = api.get_uniform_location(name, &uniform.name) else { continue };
                let is_image =
                    [glow::UNSIGNED_INT_IMAGE_2D, glow::UNSIGNED_INT_IMAGE_2D_ARRAY].contains(&uniform.utype);
                if is_image || is_sampler(uniform.utype) {
                    let units = if is_image { &mut program.image_units } else { &mut program.units };
                    let unit = units.len() as u32;
                    (unit as i32).upload(gl, &location);
                    units.insert(uniform.name, unit);
                } else {
                    program.locations.insert(uniform.name.trim_end_matches("[0]").to_owned(), location);
                }
            }
            Ok(program)
        }
    }

    /// Makes it the program that draws and that [`Self::set`] changes.
    pub fn bind(&self) {
        // SAFETY: see the module's docs.
        unsafe { self.gl.api().use_program(Some(self.name)) }
    }

    /// Sets a uniform of this program, which must be bound.
    pub fn set(&self, name: &str, value: &(impl Uniform + ?Sized)) {
        if let Some(location) = self.locations.get(name) {
            value.upload(&self.gl, location);
        }
    }

    /// The present value of each uniform that is made of floats, with arrays and matrices laid flat.
    pub fn float_uniforms(&self) -> Vec<(String, Vec<f32>)> {
        let api = self.gl.api();
        // SAFETY: see the module's docs. Each slice is as long as one element of its uniform.
        unsafe {
            let read = |uniform: glow::ActiveUniform| {
                let (name, length) = (uniform.name.trim_end_matches("[0]"), floats_in(uniform.utype)?);
                let mut values = vec![0.0; length * uniform.size as usize];
                for (index, element) in values.chunks_exact_mut(length).enumerate() {
                    let indexed = if index == 0 { name.to_owned() } else { format!("{name}[{index}]") };
                    api.get_uniform_f32(self.name, &api.get_uniform_location(self.name, &indexed)?, element);
                }
                Some((name.to_owned(), values))
            };
            (0..api.get_active_uniforms(self.name))
                .filter_map(|index| read(api.get_active_uniform(self.name, index)?))
                .collect()
        }
    }

    /// Gives a sampler its texture, until another program's are set.
    pub fn set_texture(&self, name: &str, texture: &Texture, sampling: Sampling) {
        if let Some(&unit) = self.units.get(name) {
            // SAFETY: see the module's docs.
            unsafe {
                self.gl.api().active_texture(glow::TEXTURE0 + unit);
                self.gl.api().bind_sampler(unit, self.gl.sampler(sampling));
                texture.bind();
                // Creating a texture binds it, which must not disturb a unit that is in use.
                self.gl.api().active_texture(glow::TEXTURE0 + SCRATCH_UNIT);
            }
        }
    }

    /// Lets an `r32ui` image read and write every layer of `texture`, until another program's are set.
    pub fn set_image(&self, name: &str, texture: &Texture) {
        if let Some(&unit) = self.image_units.get(name).filter(|_| self.gl.has_images()) {
            // SAFETY: see the module's docs. The version is checked above.
            unsafe {
                self.gl.api().bind_image_texture(unit, Some(texture.name), 0, true, 0, glow::READ_WRITE, glow::R32UI)
            }
        }
    }
}

/// The last of the 48 units that OpenGL 3.3 guarantees.
const SCRATCH_UNIT: u32 = 47;

fn floats_in(uniform_type: u32) -> Option<usize> {
    match uniform_type {
        glow::FLOAT => Some(1),
        glow::FLOAT_VEC2 => Some(2),
        glow::FLOAT_VEC3 => Some(3),
        glow::FLOAT_VEC4 => Some(4),
        glow::FLOAT_MAT3 => Some(9),
        glow::FLOAT_MAT4 => Some(16),
        _ => None,
    }
}

fn is_sampler(uniform_type: u32) -> bool {
    [
        glow::SAMPLER_2D,
        glow::SAMPLER_2D_ARRAY,
        glow::SAMPLER_2D_ARRAY_SHADOW,
        glow::SAMPLER_2D_MULTISAMPLE,
        glow::UNSIGNED_INT_SAMPLER_2D,
        glow::UNSIGNED_INT_SAMPLER_2D_ARRAY,
    ]
    .contains(&uniform_type)
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: see the module's docs.
        unsafe { self.gl.api().delete_program(self.name) }
    }
}
