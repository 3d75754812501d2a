//! A shadow's shaders and uniforms, in a form that another renderer can use.

use std::collections::BTreeMap;

use super::{RenderError, Renderer, Shadow};
use crate::study::Shot;
use crate::technique::{Constant, link_portable};

/// The function that a forward shader calls.
const ENTRY: &str = "shadow_visibility";

/// One vertex and one fragment shader, each complete GLSL 330.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PortableProgram {
    /// What its files are called.
    pub name: &'static str,
    /// The vertex shader.
    pub vertex: String,
    /// The fragment shader.
    pub fragment: String,
}

/// Everything that makes and reads one shadow, with its sliders fixed.
#[derive(Clone, Debug, PartialEq)]
pub struct Portable {
    /// The entry function and all that it needs, with no `#version` and no `main`.
    pub library: String,
    /// In the order in which they run: the casters, any prefilter, and an example that calls the library.
    pub programs: Vec<PortableProgram>,
    /// The value in this shot of each uniform that describes the light and its map.
    pub uniforms: BTreeMap<String, Vec<f32>>,
}

impl Renderer {
    /// Composes `shadow`'s shaders from the files that drawing uses, and checks that they compile.
    pub fn portable(&mut self, shot: &Shot, shadow: &Shadow) -> Result<Portable, RenderError> {
        let constants: Vec<_> = Shadow::constants(Some(shadow)).collect();
        let mut stages = vec![("caster", ["portable_caster.vert", "portable_caster.frag"], Vec::new())];
        if let Some(prefilter) = &shadow.prefilter {
            let blur =
                |name, is_first| (name, ["screen.vert", "prefilter.frag"], prefilter.constants(is_first).to_vec());
            stages.push(blur("encode", true));
            stages.extend((prefilter.blur > 0).then(|| blur("blur", false)));
        }
        stages.push(("example", ["portable.vert", "portable.frag"], Vec::<(_, Constant)>::new()));

        let maps = shadow.maps(self)?;
        let (mut programs, mut uniforms) = (Vec::new(), BTreeMap::new());
        for (name, files, own) in stages {
            let constants = [&constants[..], &own].concat();
            let shaders = files.map(|file| link_portable(file, "main", &constants, &shadow.techniques));
            // Reading the values back, rather than listing them again, keeps them equal to what drawing binds.
            let program = super::programs::compile(&self.gl, &shaders[0], None, &shaders[1])?;
            shadow.bind(&program, &maps);
            uniforms.extend(program.float_uniforms());
            let [vertex, fragment] = shaders.map(|shader| shader.text);
            programs.push(PortableProgram { name, vertex, fragment });
        }
        uniforms
            .retain(|name, _| !["world_from_model", "clip_from_world", "clip_from_relative"].contains(&name.as_str()));
        uniforms.insert("scene_origin".to_owned(), shot.scene.origin.as_vec3().to_array().into());

        let library = link_portable("portable.frag", ENTRY, &constants, &shadow.techniques).text;
        let library = library.split_once('\n').map_or("", |(_version, code)| code).to_owned();
        Ok(Portable { library, programs, uniforms })
    }
}
