//! The techniques on offer.

use std::sync::{Arc, LazyLock};

use include_dir::{Dir, File, include_dir};

use super::{Role, Technique};

pub(super) static SHADERS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/shaders");

/// The name and text of each embedded file in one folder of `shaders/`.
pub(super) fn embedded(folder: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let named = |file: &'static File<'_>| Some((file.path().file_name()?.to_str()?, file.contents_utf8()?));
    SHADERS.get_dir(folder).into_iter().flat_map(Dir::files).filter_map(named)
}

/// A set of techniques with unique names, in the order in which lists show them.
#[derive(Clone, Debug)]
pub struct Library {
    techniques: Vec<Arc<Technique>>,
}

impl Library {
    /// The techniques that are embedded in the program.
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Library> = LazyLock::new(|| {
            let mut library = Library { techniques: Vec::new() };
            for (file, text) in ["bias", "filter", "modifier"].into_iter().flat_map(embedded) {
                let technique =
                    Technique::parse(file.trim_end_matches(".glsl"), text).expect("built-in techniques are tested");
                library.insert(Arc::new(technique));
            }
            library
        });
        &BUILT_IN
    }

    /// Adds a technique, in place of any with the same name.
    pub fn insert(&mut self, technique: Arc<Technique>) {
        self.techniques.retain(|other| other.name != technique.name);
        self.techniques.push(technique);
        self.techniques.sort_by(|a, b| (a.role, a.order, &a.name).cmp(&(b.role, b.order, &b.name)));
    }

    /// Every technique.
    pub fn all(&self) -> impl Iterator<Item = &Arc<Technique>> {
        self.techniques.iter()
    }

    /// The techniques of one role.
    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Arc<Technique>> {
        self.all().filter(move |technique| technique.role == role)
    }

    /// What the key that chooses the techniques of `role` accepts, in words.
    pub fn valid_stacks(&self, role: Role) -> String {
        let names = self.with_role(role).map(|technique| technique.name.as_str()).collect::<Vec<_>>().join(", ");
        match role {
            Role::Filter => format!("one of {names}"),
            _ if names.is_empty() => "none".to_owned(),
            _ => format!("none, or any of {names}, each once, with commas between"),
        }
    }

    /// The technique called `name`.
    pub fn find(&self, name: &str) -> Option<&Arc<Technique>> {
        self.all().find(|technique| technique.name == name)
    }
}
