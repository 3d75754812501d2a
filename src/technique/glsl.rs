//! Just enough of GLSL's grammar to split a file into top-level items and rename its symbols.

use std::collections::BTreeSet;
use std::sync::Arc;

/// A file as a list of items.
#[derive(Debug, Default)]
pub struct Module {
    pub items: Vec<Item>,
}

/// A function, struct, global or macro, with the comment above it.
#[derive(Clone, Debug)]
pub struct Item {
    /// What it declares.
    pub names: Vec<String>,
    pub is_function: bool,
    pub text: String,
    pub file: Arc<str>,
    /// The line of the file, from 1, at which `text` starts.
    pub line: usize,
}

/// A use of an identifier.
pub struct Mention<'a> {
    pub name: &'a str,
    pub offset: usize,
    /// Whether a parenthesis follows, which tells a function from a local of the same name.
    pub is_call: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Token<'a> {
    Word(&'a str),
    Symbol(char),
}

impl Module {
    pub fn parse(file: &str, text: &str) -> Result<Self, String> {
        let file = Arc::<str>::from(file);
        let line_ends: Vec<_> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let line_at = |offset: usize| 1 + line_ends.partition_point(|&end| end < offset);
        let mut module = Self::default();
        let mut start = 0;
        while let Some((offset, _)) = tokens(&text[start..]).next() {
            let first = start + offset;
            let (names, is_function, length) =
                scan_item(&text[first..]).map_err(|cause| format!("line {}: {cause}", line_at(first)))?;
            let mut end = first + length;
            let rest_of_line = text[end..].split('\n').next().unwrap_or_default();
            if rest_of_line.trim_start().starts_with("//") {
                end += rest_of_line.len();
            }
            let begin = start + start_of_attached_comment(&text[start..first]);
            let item_text = text[begin..end].replace('\r', "");
            module.items.push(Item { names, is_function, text: item_text, file: file.clone(), line: line_at(begin) });
            start = end;
        }
        Ok(module)
    }

    /// Parses `text`, and passes each of its own symbols and of `parameters` through `rename`.
    pub fn parse_prefixed(
        file: &str,
        text: &str,
        parameters: &BTreeSet<String>,
        rename: impl Fn(&str) -> String,
    ) -> Result<Self, String> {
        let mut module = Self::parse(file, text)?;
        let mut own = BTreeSet::new();
        for item in &module.items {
            if let Some(name) = item.names.iter().find(|name| parameters.contains(*name)) {
                return Err(format!("line {}: `{name}` is already declared by the header's parameters", item.line));
            }
            own.extend(item.names.iter().cloned());
        }
        for item in &mut module.items {
            let (mut renamed, mut copied) = (String::new(), 0);
            for Mention { name, offset, is_call } in mentions(&item.text) {
                // A parameter may share its name with a function of GLSL's, such as `distance`.
                if own.contains(name) || (parameters.contains(name) && !is_call) {
                    renamed.extend([&item.text[copied..offset], &rename(name)]);
                    copied = offset + name.len();
                }
            }
            item.text = renamed + &item.text[copied..];
            item.names = item.names.iter().map(|name| rename(name)).collect();
        }
        Ok(module)
    }

    pub fn defines(&self, name: &str) -> bool {
        self.items.iter().any(|item| item.declares(name))
    }

    /// Every identifier that `roots` mention, directly or through other items of this module.
    pub fn reachable_from(&self, roots: impl Iterator<Item = String>) -> BTreeSet<&str> {
        let mut pending: Vec<String> = roots.collect();
        let mut reached = BTreeSet::new();
        while let Some(name) = pending.pop() {
            for item in self.items.iter().filter(|item| item.declares(&name)) {
                let fresh = mentions(&item.text).into_iter().filter(|mention| reached.insert(mention.name));
                pending.extend(fresh.map(|mention| mention.name.to_owned()));
            }
        }
        reached
    }
}

impl Item {
    pub fn declares(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
    }
}

/// The identifiers in `text`, apart from swizzles and the names of fields.
pub fn mentions(text: &str) -> Vec<Mention<'_>> {
    let tokens: Vec<_> = tokens(text).collect();
    let mut mentions = Vec::new();
    let (mut previous, mut in_struct) = (None, false);
    for (index, &(offset, token)) in tokens.iter().enumerate() {
        let next = tokens.get(index + 1).map(|&(_, next)| next);
        match token {
            Token::Word("struct") => in_struct = true,
            Token::Symbol('}') => in_struct = false,
            Token::Word(name) => {
                let is_field = match previous {
                    Some(Token::Symbol('.')) => true,
                    // Where a struct declares one, it follows its type or another field.
                    Some(Token::Word(_) | Token::Symbol(']' | ',')) => {
                        in_struct && matches!(next, Some(Token::Symbol(';' | ',' | '[')))
                    }
                    _ => false,
                };
                if !is_field {
                    mentions.push(Mention { name, offset, is_call: next == Some(Token::Symbol('(')) });
                }
            }
            Token::Symbol(_) => {}
        }
        previous = Some(token);
    }
    mentions
}

/// The names that the item at the start of `text` declares, whether it is a function, and its length.
///
/// In every form of declaration the name is the last word outside brackets before an initialiser.
fn scan_item(text: &str) -> Result<(Vec<String>, bool, usize), &'static str> {
    if text.starts_with('#') {
        let length = text.find('\n').unwrap_or(text.len());
        return match tokens(&text[..length]).map(|(_, token)| token).collect::<Vec<_>>()[1..] {
            [Token::Word("define"), Token::Word(name), ..] => Ok((vec![name.to_owned()], false, length)),
            _ => Err("the only directive allowed outside a function is `#define`"),
        };
    }
    let (mut names, mut name) = (Vec::new(), None);
    let (mut depth, mut in_initialiser, mut is_function) = (0_u32, false, false);
    let mut previous = Token::Symbol(' ');
    for (offset, token) in tokens(text) {
        match token {
            Token::Symbol(open @ ('(' | '[' | '{')) => {
                is_function |= depth == 0 && open == '{' && previous == Token::Symbol(')');
                depth += 1;
            }
            Token::Symbol(')' | ']' | '}') => {
                depth = depth.checked_sub(1).ok_or("a bracket closes that was never opened")?
            }
            _ if depth > 0 => {}
            Token::Word(word) if !in_initialiser => name = Some(word.to_owned()),
            Token::Symbol('=') => in_initialiser = true,
            Token::Symbol(',') => {
                names.extend(name.take());
                in_initialiser = false;
            }
            _ => {}
        }
        if depth == 0 && (token == Token::Symbol(';') || is_function) {
            // `precision highp float;`, as WebGL's shaders begin, declares nothing.
            names.extend(name.filter(|_| tokens(text).next() != Some((0, Token::Word("precision")))));
            return Ok((names, is_function, offset + 1));
        }
        previous = token;
    }
    Err("this declaration never ends; look for a missing `}` or `;`")
}

/// Where the run of `//` lines that ends `gap` begins.
fn start_of_attached_comment(gap: &str) -> usize {
    let mut start = gap.rfind('\n').map_or(gap.len(), |newline| newline + 1);
    if !gap[start..].trim().is_empty() {
        return gap.len();
    }
    for line in gap[..start].split_inclusive('\n').rev().take_while(|line| line.starts_with("//")) {
        start -= line.len();
    }
    start
}

/// Words and punctuation with their offsets, without comments, numbers and space.
pub fn tokens(text: &str) -> impl Iterator<Item = (usize, Token<'_>)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        loop {
            let (start, rest) = (offset, &text[offset..]);
            let first = rest.chars().next()?;
            let run = |also: char| rest.find(|c: char| !c.is_ascii_alphanumeric() && c != also).unwrap_or(rest.len());
            let (length, token) = match first {
                '/' if rest.starts_with("//") => (rest.find('\n').unwrap_or(rest.len()), None),
                '/' if rest.starts_with("/*") => (rest[2..].find("*/").map_or(rest.len(), |end| end + 4), None),
                '0'..='9' => (run('.'), None),
                'a'..='z' | 'A'..='Z' | '_' => (run('_'), Some(Token::Word(&rest[..run('_')]))),
                _ if first.is_whitespace() || first == '\u{feff}' => (first.len_utf8(), None),
                _ => (first.len_utf8(), Some(Token::Symbol(first))),
            };
            offset += length;
            if let Some(token) = token {
                return Some((start, token));
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_declaration_gives_its_name() {
        for (text, names) in [
            ("layout(location = 0) out vec4 color;", &["color"][..]),
            ("const vec2[2] taps = vec2[2](vec2(0), vec2(1.0e-3));", &["taps"]),
            ("uniform vec4 windows[COUNT];", &["windows"]),
            ("const float a = f(1, 2), b = a;", &["a", "b"]),
            ("struct Layer { int index; };", &["Layer"]),
            ("float f(float x) { if (x > 0.0) { return 1.0; } /* } */ return x; }", &["f"]),
            ("precision highp float;", &[]),
            ("#define TWICE(x) (2 * x)", &["TWICE"]),
        ] {
            let items = Module::parse("file", text).unwrap().items;
            assert_eq!((items.len(), items[0].text.as_str()), (1, text));
            assert_eq!(items[0].names, names);
        }
    }

    #[test]
    fn prefixing_leaves_fields_comments_and_library_calls_alone() {
        let text = "// File comment.\n\n// The depth.\nfloat f(R r) { return g(r.depth) + depth; }";
        let module =
            Module::parse_prefixed("file", text, &["depth".to_owned()].into(), |name| format!("p_{name}")).unwrap();
        assert_eq!(module.items[0].text, "// The depth.\nfloat p_f(R r) { return g(r.depth) + p_depth; }");
        assert_eq!(module.items[0].line, 3);
    }

    #[test]
    fn a_parameter_may_share_its_name_with_a_field_or_a_function_of_glsl() {
        let parameters = ["step".to_owned(), "size".to_owned()].into();
        let prefixed = |text| Module::parse_prefixed("file", text, &parameters, |name| format!("p_{name}"));
        for (before, after) in [
            ("struct S { float step, size[size]; };", "struct p_S { float step, size[p_size]; };"),
            ("float f() { return step(step, size); }", "float p_f() { return step(p_step, p_size); }"),
        ] {
            assert_eq!(prefixed(before).unwrap().items[0].text, after);
        }
        assert!(prefixed("\nuniform float size;").unwrap_err().starts_with("line 2: `size` is already declared"));
    }
}
