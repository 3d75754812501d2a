//! Composes one shader from a pass's file, the library in `shaders/lib/` and some techniques.
//!
//! There is no `#include`. Starting at `main`, each item that is mentioned is pulled in ahead of
//! its user, so a shader holds exactly what it runs. A line that calls `each_HOOK` is repeated for
//! every technique that defines `HOOK` (and for the pass's own `HOOK`), or dropped if none does.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::{Arc, LazyLock};

use super::glsl::{Item, Module, mentions};
use super::library::embedded;
use super::prune::{Known, prune};
use super::{Configured, GlslVersion};

/// A value that is fixed when a shader is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// A `const bool`.
    Bool(bool),
    /// A `const int`.
    Int(i32),
}

impl From<bool> for Constant {
    fn from(on: bool) -> Self {
        Self::Bool(on)
    }
}

impl From<usize> for Constant {
    fn from(count: usize) -> Self {
        Self::Int(count as i32)
    }
}

/// A complete shader.
#[derive(Clone, Debug)]
pub struct LinkedShader {
    /// What the driver compiles.
    pub text: String,
    /// Where each line was written, if anywhere. Mesa ignores `#line`'s file number, hence this.
    origins: Vec<Option<Origin>>,
}

#[derive(Clone, Debug)]
struct Origin {
    file: Arc<str>,
    line: usize,
}

impl fmt::Display for Origin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.file, self.line)
    }
}

impl LinkedShader {
    /// A driver's log with each message led by the file and line where the fault was written.
    pub fn explain(&self, log: &str) -> String {
        let explain_line = |message: &str| {
            // Drivers write the place as `0:12(5):`, `0(12) :` or `ERROR: 0:12:`.
            let line = message.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).nth(1)?;
            let origin = self.origins.get(line.parse::<usize>().ok()?.checked_sub(1)?)?.as_ref()?;
            let (_, cause) = message[message.find(|c: char| c.is_ascii_digit())?..].split_once(": ")?;
            Some(format!("{origin}: {cause}"))
        };
        log.lines()
            .map(|message| explain_line(message).unwrap_or_else(|| message.to_owned()))
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn push(&mut self, line: &str, origin: Option<Origin>) {
        self.text.extend([line, "\n"]);
        self.origins.push(origin);
    }
}

/// Composes the shader whose `main` is in `shaders/pass/{pass}`.
pub fn link(
    pass: &str,
    version: GlslVersion,
    constants: &[(&str, Constant)],
    techniques: &[Configured],
) -> LinkedShader {
    let uniform = |name: &str, _| format!("uniform float {name};");
    compose(pass, "main", version, &declare(constants, techniques, uniform), techniques, None)
}

/// Composes what the function `root` of `shaders/pass/{pass}` needs as GLSL 330, to be read by people:
/// sliders are constants, and branches that constants rule out are gone.
pub fn link_portable(
    pass: &str,
    root: &str,
    constants: &[(&str, Constant)],
    techniques: &[Configured],
) -> LinkedShader {
    let fixed = |name: &str, value| format!("const float {name} = {value:?};");
    let values: HashMap<_, _> = all_constants(constants, techniques).collect();
    let known = |condition: &str| match (values.get(condition), condition.split_once(" == ")) {
        (Some(&Constant::Bool(on)), _) => Some(on),
        (_, Some((name, number))) => Some(*values.get(name)? == Constant::Int(number.parse().ok()?)),
        _ => None,
    };
    compose(pass, root, GlslVersion::V330, &declare(constants, techniques, fixed), techniques, Some(&known))
}

fn compose(
    pass: &str,
    root: &str,
    version: GlslVersion,
    generated: &Module,
    techniques: &[Configured],
    known: Option<Known<'_>>,
) -> LinkedShader {
    static LIBRARY: LazyLock<Vec<Module>> = LazyLock::new(|| embedded("lib").map(parse_embedded).collect());
    let pass = embedded("pass").find(|(file, _)| *file == pass).map(parse_embedded).unwrap_or_default();
    let modules =
        [&pass, generated].into_iter().chain(techniques.iter().map(|used| &used.technique().module)).chain(&*LIBRARY);
    let mut linker =
        Linker { pass: &pass, techniques, known, items: HashMap::new(), visited: HashSet::new(), ordered: Vec::new() };
    for item in modules.flat_map(|module| &module.items) {
        for name in &item.names {
            // Overloads share a file. A later file's item is hidden, as a fragment input is by the vertex output.
            let namesakes = linker.items.entry(name).or_default();
            namesakes.extend(namesakes.first().is_none_or(|first| first.file == item.file).then_some(item));
        }
    }
    linker.require(root, true);

    // Declarations need no function, so they can all stand first, where a reader looks for them, led by the settings.
    linker.ordered.sort_by_key(|(item, _)| (item.is_function, !item.file.is_empty()));
    let mut shader = LinkedShader { text: String::new(), origins: Vec::new() };
    shader.push(&format!("#version {} core", version as u32), None);
    let mut after_block = true;
    for (item, lines) in linker.ordered {
        let is_block = item.is_function || lines.len() > 1;
        if is_block || after_block {
            shader.push("", None);
        }
        after_block = is_block;
        for (index, line) in lines {
            shader.push(
                &line,
                (!item.file.is_empty()).then(|| Origin { file: item.file.clone(), line: item.line + index }),
            );
        }
    }
    shader
}

fn parse_embedded((file, text): (&str, &str)) -> Module {
    Module::parse(file, text).expect("embedded shaders are tested")
}

fn all_constants(own: &[(&str, Constant)], techniques: &[Configured]) -> impl Iterator<Item = (String, Constant)> {
    own.iter()
        .map(|&(name, constant)| (name.to_owned(), constant))
        .chain(techniques.iter().flat_map(Configured::constants))
}

/// The declarations that stand for constants and for the techniques' parameters.
fn declare(constants: &[(&str, Constant)], techniques: &[Configured], slider: fn(&str, f32) -> String) -> Module {
    let constants = all_constants(constants, techniques).map(|(name, constant)| match constant {
        Constant::Bool(on) => (format!("const bool {name} = {on};"), name),
        Constant::Int(integer) => (format!("const int {name} = {integer};"), name),
    });
    let uniforms = techniques.iter().flat_map(Configured::uniforms).map(|(name, value)| (slider(&name, value), name));
    let item = |(text, name)| Item { names: vec![name], is_function: false, text, file: "".into(), line: 0 };
    Module { items: constants.chain(uniforms).map(item).collect() }
}

/// An item's lines after hooks are expanded, each with its index in the item as written.
type Lines = Vec<(usize, String)>;

struct Linker<'a> {
    pass: &'a Module,
    techniques: &'a [Configured],
    /// Decides the branches that are pruned, if any are.
    known: Option<Known<'a>>,
    items: HashMap<&'a str, Vec<&'a Item>>,
    visited: HashSet<*const Item>,
    ordered: Vec<(&'a Item, Lines)>,
}

impl<'a> Linker<'a> {
    fn require(&mut self, name: &str, is_call: bool) {
        for item in self.items.get(name).cloned().unwrap_or_default() {
            if (is_call || !item.is_function) && self.visited.insert(item) {
                let mut lines = self.expand_hooks(item);
                let mut text = lines.iter().map(|(_, line)| line.as_str()).collect::<Vec<_>>().join("\n");
                if let Some(known) = self.known.filter(|_| item.is_function) {
                    text = prune(&text, known);
                    lines = text.lines().map(str::to_owned).enumerate().collect();
                }
                for mention in mentions(&text).into_iter().filter(|mention| !item.declares(mention.name)) {
                    self.require(mention.name, mention.is_call);
                }
                self.ordered.push((item, lines));
            }
        }
    }

    fn expand_hooks(&self, item: &'a Item) -> Lines {
        let expand = |(index, line): (usize, &str)| {
            let call = line.contains("each_").then(|| {
                mentions(line).into_iter().find(|mention| mention.is_call && mention.name.starts_with("each_"))
            });
            let Some(call) = call.flatten() else { return vec![(index, line.to_owned())] };
            let hook = &call.name["each_".len()..];
            let techniques =
                self.techniques.iter().map(|used| (&used.technique().module, used.technique().symbol(hook)));
            let providers =
                techniques.chain([(self.pass, hook.to_owned())]).filter(|(module, symbol)| module.defines(symbol));
            providers.map(|(_, symbol)| (index, line.replacen(call.name, &symbol, 1))).collect()
        };
        item.text.lines().enumerate().flat_map(expand).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::technique::Library;

    fn screen_shader(names: &[&str]) -> LinkedShader {
        let configured = |name: &&str| Configured::new(Library::built_in().find(name).unwrap().clone());
        link("visibility.frag", GlslVersion::V330, &[], &names.iter().map(configured).collect::<Vec<_>>())
    }

    #[test]
    fn biases_are_called_in_the_order_of_the_stack_and_nothing_unused_is_kept() {
        let text = screen_shader(&["normal-offset", "constant", "hard"]).text;
        assert!(
            text.find("    normal_offset_bias(receiver);").unwrap()
                < text.find("    constant_bias(receiver);").unwrap()
        );
        assert!(text.contains("uniform float constant_depth;"));
        assert!(!text.contains("each_bias(") && !text.contains("encoded_map"));
    }

    #[test]
    fn every_drivers_log_is_traced_to_the_line_as_written() {
        let shader = screen_shader(&["constant", "hard"]);
        let wanted = |line: &str| line.contains("void constant_bias") || line.contains("void bias");
        let linked = shader.text.lines().position(wanted).unwrap() + 1;
        let written = Library::built_in().find("constant").unwrap().text.lines().position(wanted).unwrap() + 1;
        for place in [format!("0:{linked}(5)"), format!("0({linked}) "), format!("ERROR: 0:{linked}")] {
            assert_eq!(shader.explain(&format!("{place}: oops")), format!("constant.glsl:{written}: oops"));
        }
    }
}
