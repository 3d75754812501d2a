//! Compiles each program once, when it is first needed.

use std::collections::HashMap;
use std::rc::Rc;

use super::RenderError;
use crate::gl::{Gl, Program, ShaderStage};
use crate::technique::{Configured, Constant, GlslVersion, LinkedShader, link};

/// With more programs than this, all are dropped and the few in use are compiled again.
const MAX_PROGRAMS: usize = 256;

/// Everything that goes into a program.
#[derive(Clone)]
pub struct Recipe<'a> {
    /// Files in `shaders/pass/`.
    pub vertex: &'static str,
    pub geometry: Option<&'static str>,
    pub fragment: &'static str,
    pub version: GlslVersion,
    pub constants: Vec<(&'static str, Constant)>,
    pub techniques: &'a [Configured],
}

impl Recipe<'_> {
    /// A pass that runs `fragment` once for each pixel of its target.
    pub fn screen(fragment: &'static str, version: GlslVersion) -> Self {
        Self { vertex: "screen.vert", geometry: None, fragment, version, constants: Vec::new(), techniques: &[] }
    }

    #[must_use]
    pub fn with(mut self, constants: impl IntoIterator<Item = (&'static str, Constant)>) -> Self {
        self.constants.extend(constants);
        self
    }

    pub fn link(&self, pass: &str) -> LinkedShader {
        link(pass, self.version, &self.constants, self.techniques)
    }
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    files: [Option<&'static str>; 3],
    version: GlslVersion,
    constants: Vec<(&'static str, Constant)>,
    techniques: Vec<(u64, Vec<Constant>)>,
}

pub struct Programs {
    gl: Gl,
    /// Failures are kept too, so that a broken shader is not compiled every frame.
    by_recipe: HashMap<Key, Result<Rc<Program>, RenderError>>,
    /// Recipes that differ only in constants that a pass never reads give the same text.
    by_text: HashMap<[Option<String>; 3], Rc<Program>>,
}

impl Programs {
    pub fn new(gl: &Gl) -> Self {
        Self { gl: gl.clone(), by_recipe: HashMap::new(), by_text: HashMap::new() }
    }

    /// The program for `recipe`, bound, and with its techniques' sliders set.
    pub fn bind(&mut self, recipe: &Recipe<'_>) -> Result<Rc<Program>, RenderError> {
        let key = Key {
            files: [Some(recipe.vertex), recipe.geometry, Some(recipe.fragment)],
            version: recipe.version,
            constants: recipe.constants.clone(),
            techniques: recipe.techniques.iter().map(Configured::compile_time_identity).collect(),
        };
        let program = self.by_recipe.get(&key).cloned().unwrap_or_else(|| {
            let program = self.compile(recipe);
            self.by_recipe.insert(key, program.clone());
            program
        })?;
        program.bind();
        for (name, value) in recipe.techniques.iter().flat_map(Configured::uniforms) {
            program.set(&name, &value);
        }
        Ok(program)
    }

    fn compile(&mut self, recipe: &Recipe<'_>) -> Result<Rc<Program>, RenderError> {
        if self.by_recipe.len() >= MAX_PROGRAMS {
            *self = Self::new(&self.gl);
        }
        let (vertex, fragment) = (recipe.link(recipe.vertex), recipe.link(recipe.fragment));
        let geometry = recipe.geometry.map(|file| recipe.link(file));
        let text = [Some(&vertex), geometry.as_ref(), Some(&fragment)].map(|shader| Some(shader?.text.clone()));
        if let Some(program) = self.by_text.get(&text) {
            return Ok(program.clone());
        }
        let program = Rc::new(compile(&self.gl, &vertex, geometry.as_ref(), &fragment)?);
        self.by_text.insert(text, program.clone());
        Ok(program)
    }
}

/// A new program, which is left bound.
pub fn compile(
    gl: &Gl,
    vertex: &LinkedShader,
    geometry: Option<&LinkedShader>,
    fragment: &LinkedShader,
) -> Result<Program, RenderError> {
    Program::new(gl, &vertex.text, geometry.map(|shader| shader.text.as_str()), &fragment.text).map_err(|error| {
        RenderError::Shader(match (error.stage, geometry) {
            (Some(ShaderStage::Vertex), _) => vertex.explain(&error.log),
            (Some(ShaderStage::Geometry), Some(geometry)) => geometry.explain(&error.log),
            (Some(ShaderStage::Fragment), _) => fragment.explain(&error.log),
            _ => error.log,
        })
    })
}
